/* Folds whose combiner MPI does not know. */
#ifndef RD_TRANSFORMS_PARTITION_LOCAL_FOLD_H
#define RD_TRANSFORMS_PARTITION_LOCAL_FOLD_H

#include "transforms/graph/graph.h"

/* Completes a localized generic that folds a split loop with a combiner of its own. */
void rd_fold_blocks(rd_graph *graph, const rd_node *node);

#endif
