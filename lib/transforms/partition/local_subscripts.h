/* Subscripts into windows and halos. */
#ifndef RD_TRANSFORMS_PARTITION_LOCAL_SUBSCRIPTS_H
#define RD_TRANSFORMS_PARTITION_LOCAL_SUBSCRIPTS_H

#include "transforms/graph/graph.h"

/* Points a generic's shifted subscripts into the window or halo that the pin was given. */
void rd_localize_subscripts(rd_graph *graph, const rd_pin *pin);

#endif
