/* The rule of redist.extend. */
#ifndef RD_TRANSFORMS_RULES_EXTEND_H
#define RD_TRANSFORMS_RULES_EXTEND_H

#include "transforms/graph/graph.h"

void rd_extend_rule(rd_graph *graph, rd_node *node);
/* Makes the pin, whose dimensions are set, read the operand of its redist.extend instead. */
void rd_look_through_extend(rd_graph *graph, rd_pin *pin, MlirOperation extend);

#endif
