/* The search for cheaper choices. */
#ifndef RD_TRANSFORMS_PROPAGATE_IMPROVE_H
#define RD_TRANSFORMS_PROPAGATE_IMPROVE_H

#include "transforms/graph/graph.h"

/* Changes the choices that rd_spread left open, while that lowers the function's price. */
void rd_improve(rd_graph *graph);

#endif
