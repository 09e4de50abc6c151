/* Warnings about choices that undo the user's splits. */
#ifndef RD_TRANSFORMS_PROPAGATE_WARN_H
#define RD_TRANSFORMS_PROPAGATE_WARN_H

#include "transforms/graph/graph.h"

/* Takes a graph that has its final choices, and its readers counted. */
void rd_warn_of_whole_tensors(rd_graph *graph);

#endif
