/* The first choice of each node. */
#ifndef RD_TRANSFORMS_PROPAGATE_SPREAD_H
#define RD_TRANSFORMS_PROPAGATE_SPREAD_H

#include "transforms/graph/graph.h"

/* Spreads the annotations' splits to their neighbours, in order of priority. This settles the
 * layouts of the function's arguments and results. */
void rd_spread(rd_graph *graph);
/* The survey of a function that has an op of that name, with its first choices. NULL if it has
 * none, or after an error. */
rd_graph *rd_first_choices_near(rd_ir *ir, MlirOperation function, const char *op_name);

#endif
