/* Spans and their products as sets of the target's cells. Their pitches are not used. */
#ifndef MV_SPANS_H
#define MV_SPANS_H

#include "move/route/box_tree.h"
#include "runtime/copy/region.h"

/* `length` adjacent cells, which start at these on the two sides. */
typedef struct {
  int64_t start[2], length;
} mv_stretch;

typedef RD_VECTOR(mv_stretch) mv_stretches;

/* Cells that go from one tile to another, as a span for each dimension. */
typedef RD_VECTOR(const rt_span *) mv_products;

/* In the order of their RT_TO cells. */
mv_stretches mv_span_stretches(redist_arena *arena, const rt_span *span);
/* Joins what it can of neighbouring stretches, which it changes. */
rt_span mv_span_of(redist_arena *arena, mv_stretches stretches);
/* Of its RT_TO cells. The span is not empty. */
mv_interval mv_span_bounds(const rt_span *span);
int64_t mv_span_cells_below(const rt_span *span, int64_t cell);
bool mv_span_is_interval(const rt_span *span);
/* Whether it may write a cell twice. */
bool mv_span_repeats(redist_arena *arena, const rt_span *span);

int64_t mv_product_cells(int dim_count, const rt_span *spans);
/* Adds to `rest` what `whole` has outside the product of the RT_TO cells of `taken`, which has
 * ascending stretches for each dimension: one product at most for each dimension. */
void mv_product_subtract(redist_arena *arena, int dim_count, const rt_span *whole,
                         const mv_stretches *taken, mv_products *rest);

#endif
