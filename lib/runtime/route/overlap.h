/* Along one dimension, the indices that a source block owns and a destination block holds. */
#ifndef RT_OVERLAP_H
#define RT_OVERLAP_H

#include "redist/layout.h"
#include "runtime/base/pool.h"
#include "runtime/route/view.h"

/* Collects pieces, each of which joins the one before if it can. Starts zeroed. */
typedef struct {
  rt_piece *pieces; /* NULL while counting. */
  int64_t count, cells;
  rt_piece last;
} rt_span_builder;

RT_API void rt_span_add(rt_span_builder *builder, rt_piece piece);
/* Adds the indices that both runs have. A run of one stretch has its length as its stride. */
RT_API void rt_span_add_runs(rt_span_builder *builder, const redist_run *from,
                             const redist_run *to);
RT_API rt_span rt_span_built(const rt_span_builder *builder);

/* The arrays are indexed by rt_side. Leaves the span's pitches 0, and all of it if the blocks do
 * not meet. With a NULL pool it only counts the pieces and the cells. `view` may be NULL. */
RT_API int rt_overlap(rt_pool *pool, const redist_layout *const layouts[2], const rt_view *view,
                      int dim, const int64_t blocks[2], rt_span *span);

#endif
