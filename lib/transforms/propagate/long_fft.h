/* FFTs along a split dimension, where no other dimension can take over the split. */
#ifndef RD_TRANSFORMS_LONG_FFT_H
#define RD_TRANSFORMS_LONG_FFT_H

#include "transforms/graph/graph.h"

/* Takes a graph that has its first choices, and rewrites such FFTs as two shorter ones. Gives
 * whether it did; the graph is then out of date. */
bool rd_factor_long_ffts(const rd_graph *graph);

#endif
