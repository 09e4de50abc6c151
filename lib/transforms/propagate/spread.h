/* The first choice of each node. */
#ifndef RD_TRANSFORMS_PROPAGATE_SPREAD_H
#define RD_TRANSFORMS_PROPAGATE_SPREAD_H

#include "transforms/graph/graph.h"

/* Spreads the annotations' splits to their neighbours, in order of priority. This settles the
 * layouts of the function's arguments and results. */
void rd_spread(rd_graph *graph);

#endif
