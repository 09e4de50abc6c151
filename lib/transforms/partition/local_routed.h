/* Routed ops on tiles. */
#ifndef RD_TRANSFORMS_PARTITION_LOCAL_ROUTED_H
#define RD_TRANSFORMS_PARTITION_LOCAL_ROUTED_H

#include "transforms/graph/choice.h"

/* A sort or an update that has nothing to send becomes the local op again. */
void rd_localize_routed(rd_graph *graph, const rd_node *node);

#endif
