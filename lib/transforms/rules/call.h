/* The rule of redist.call. */
#ifndef RD_TRANSFORMS_RULES_CALL_H
#define RD_TRANSFORMS_RULES_CALL_H

#include "transforms/graph/graph.h"

void rd_call_rule(rd_graph *graph, rd_node *node);

#endif
