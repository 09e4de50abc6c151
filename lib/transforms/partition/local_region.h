/* The ops of per-rank regions on tiles. */
#ifndef RD_TRANSFORMS_LOCAL_REGION_H
#define RD_TRANSFORMS_LOCAL_REGION_H

#include "transforms/graph/graph.h"

/* Replaces redist.to_local, redist.to_global or redist.collective, whose operand has its tile. */
void rd_localize_region_op(rd_graph *graph, const rd_node *node);
/* Replaces each redist.instance of the function. */
void rd_localize_instances(rd_graph *graph);

#endif
