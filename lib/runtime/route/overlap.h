/* Along one dimension, the indices that a source block owns and a destination block holds. */
#ifndef RT_OVERLAP_H
#define RT_OVERLAP_H

#include "redist/layout.h"
#include "runtime/base/pool.h"
#include "runtime/copy/region.h"

/* The arrays are indexed by rt_side. Leaves the span's pitches 0, and all of it if the blocks do
 * not meet. With a NULL pool it only counts the pieces and the cells. */
RT_API int rt_overlap(rt_pool *pool, const redist_layout *const layouts[2], int dim,
                      const int64_t blocks[2], rt_span *span);

#endif
