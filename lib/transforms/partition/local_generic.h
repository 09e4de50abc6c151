/* A linalg.generic on one rank's tiles. */
#ifndef RD_TRANSFORMS_PARTITION_LOCAL_GENERIC_H
#define RD_TRANSFORMS_PARTITION_LOCAL_GENERIC_H

#include "transforms/graph/choice.h"

/* Rewrites `op`, the node's generic or a copy of it, whose pins already have their tiles. */
void rd_localize_generic(rd_graph *graph, const rd_node *node, const rd_choice *choice,
                         MlirOperation op);

#endif
