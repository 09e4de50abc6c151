/* Inside a per-rank region a tensor is one instance's block, which the other axes may split
 * further. With x manual, the block [4{y}] of the outer layout [16{x}] is a part of [16{x,y}]. */
#ifndef RD_TRANSFORMS_NESTING_H
#define RD_TRANSFORMS_NESTING_H

#include "transforms/graph/tiling.h"

/* The array's tiling; NULL if there is none such. */
const rd_tiling *rd_tiling_nested(rd_store *store, const rd_tiling *outer, const rd_tiling *inner);
/* The tiling of a block that is nearest to the array's. `manual` has a bit for each axis. */
const rd_tiling *rd_tiling_inner(rd_store *store, const rd_tiling *outer, uint32_t manual,
                                 const rd_tiling *array);
/* With one more dimension in front. */
const rd_tiling *rd_tiling_stacked(rd_store *store, const rd_cut *first, const rd_tiling *tiling);

#endif
