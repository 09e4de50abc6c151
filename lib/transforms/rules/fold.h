/* The reducing loops of a linalg.generic. */
#ifndef RD_TRANSFORMS_RULES_FOLD_H
#define RD_TRANSFORMS_RULES_FOLD_H

#include "ir/generic.h"
#include "transforms/graph/graph.h"

/* For a generic that reduces, once it has the pins of its operands and results. */
void rd_describe_fold(rd_graph *graph, rd_node *node, const rd_generic *generic);

#endif
