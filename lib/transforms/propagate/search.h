/* Giving every node a choice. */
#ifndef RD_TRANSFORMS_SEARCH_H
#define RD_TRANSFORMS_SEARCH_H

#include "transforms/graph/graph.h"

/* Spreads the annotations' splits to their neighbours, in order of priority. This settles the
 * layouts of the function's arguments and results. */
void rd_spread(rd_graph *graph);
/* Changes the other choices while that lowers the price of the whole function. */
void rd_improve(rd_graph *graph);

#endif
