/* How each op's dimensions follow its loops. To add an op, add an entry to the table in rules.c. */
#ifndef RD_TRANSFORMS_RULES_H
#define RD_TRANSFORMS_RULES_H

#include "transforms/graph/graph.h"

/* Adds the op's node, if it touches tensors. */
void rd_apply_rule(rd_graph *graph, MlirOperation op);

#endif
