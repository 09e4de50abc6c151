/* The rule of linalg.generic. */
#ifndef RD_TRANSFORMS_RULES_GENERIC_H
#define RD_TRANSFORMS_RULES_GENERIC_H

#include "transforms/graph/graph.h"

void rd_generic_rule(rd_graph *graph, rd_node *node);

#endif
