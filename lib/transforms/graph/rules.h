/* How each op's dimensions follow its loops. To add an op, add an entry to the table in rules.c. */
#ifndef RD_TRANSFORMS_RULES_H
#define RD_TRANSFORMS_RULES_H

#include "ir/generic.h"
#include "transforms/graph/graph.h"

/* Adds the op's node, if it touches tensors. */
void rd_apply_rule(rd_graph *graph, MlirOperation op);

void rd_generic_rule(rd_graph *graph, rd_node *node);
/* For a generic that reduces, once it has the slots of its operands and results. */
void rd_describe_fold(rd_graph *graph, rd_node *node, const rd_generic *generic);
void rd_reshape_rule(rd_graph *graph, rd_node *node);

/* Makes the slot, whose dimensions are set, read the operand of its redist.extend instead. */
void rd_look_through_extend(rd_graph *graph, rd_slot *slot, MlirOperation extend);

#endif
