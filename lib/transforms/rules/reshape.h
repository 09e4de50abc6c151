/* The rule of redist.reshape. */
#ifndef RD_TRANSFORMS_RULES_RESHAPE_H
#define RD_TRANSFORMS_RULES_RESHAPE_H

#include "transforms/graph/graph.h"

void rd_reshape_rule(rd_graph *graph, rd_node *node);

#endif
