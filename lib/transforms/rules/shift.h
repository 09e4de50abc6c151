/* The rule of redist.shift. */
#ifndef RD_TRANSFORMS_RULES_SHIFT_H
#define RD_TRANSFORMS_RULES_SHIFT_H

#include "transforms/graph/graph.h"

void rd_shift_rule(rd_graph *graph, rd_node *node);
/* For a shift whose offsets may differ between ranks: each rank gets all that it could need. */
void rd_keep_shift_local(rd_node *node);

#endif
