/* Set operations go stretch by stretch. Only sources that overlap, and halos, need them. */
#include "move/route/spans.h"

#include <stdlib.h>

#include "layout/runs.h"
#include "redist/layout.h"
#include "runtime/route/overlap.h"
#include "support/checked.h"

/* Beyond this, it is cheaper to assume the worst than to sort. */
enum { MOST_SEARCHED_STRETCHES = 1 << 22 };

static int compare_stretches(const void *left, const void *right) {
  int64_t a = ((const mv_stretch *)left)->start[RT_TO],
          b = ((const mv_stretch *)right)->start[RT_TO];
  return (a > b) - (a < b);
}

mv_stretches mv_span_stretches(redist_arena *arena, const rt_span *span) {
  mv_stretches stretches = {0};
  for (const rt_piece *piece = span->pieces; piece < span->pieces + span->piece_count; piece++)
    for (int64_t k = 0; k < piece->count; k++)
      RD_PUSH(arena, &stretches,
              (mv_stretch){{piece->start[RT_FROM] + k * piece->stride[RT_FROM],
                            piece->start[RT_TO] + k * piece->stride[RT_TO]},
                           piece->length});
  if (stretches.count > 1)
    qsort(stretches.items, (size_t)stretches.count, sizeof *stretches.items, compare_stretches);
  return stretches;
}

static bool continues(const mv_stretch *last, const mv_stretch *next) {
  return last->start[RT_FROM] + last->length == next->start[RT_FROM] &&
         last->start[RT_TO] + last->length == next->start[RT_TO];
}

rt_span mv_span_of(redist_arena *arena, mv_stretches stretches) {
  mv_stretch *items = stretches.items;
  int count = 0;
  for (int i = 0; i < stretches.count; i++)
    if (count > 0 && continues(&items[count - 1], &items[i]))
      items[count - 1].length += items[i].length;
    else
      items[count++] = items[i];
  rt_span_builder builder = {.pieces = RD_NEW(arena, rt_piece, count)};
  for (int i = 0; i < count; i++)
    rt_span_add(&builder, (rt_piece){1,
                                     items[i].length,
                                     {items[i].start[RT_FROM], items[i].start[RT_TO]},
                                     {items[i].length, items[i].length}});
  return rt_span_built(&builder);
}

static mv_interval piece_bounds(const rt_piece *piece) {
  int64_t start = piece->start[RT_TO];
  return (mv_interval){start, start + (piece->count - 1) * piece->stride[RT_TO] + piece->length};
}

mv_interval mv_span_bounds(const rt_span *span) {
  mv_interval bounds = piece_bounds(span->pieces);
  for (int64_t i = 1; i < span->piece_count; i++) {
    mv_interval own = piece_bounds(&span->pieces[i]);
    bounds = (mv_interval){rd_min(bounds.begin, own.begin), rd_max(bounds.end, own.end)};
  }
  return bounds;
}

int64_t mv_span_cells_below(const rt_span *span, int64_t cell) {
  int64_t cells = 0;
  for (const rt_piece *piece = span->pieces; piece < span->pieces + span->piece_count; piece++) {
    redist_run run = {piece->start[RT_TO], piece->length, piece->stride[RT_TO], piece->count, 0};
    cells += rd_run_cells_below(&run, cell);
  }
  return cells;
}

bool mv_span_is_interval(const rt_span *span) {
  return span->piece_count == 1 && span->pieces->count == 1;
}

bool mv_span_repeats(redist_arena *arena, const rt_span *span) {
  bool ascends = true;
  for (int64_t i = 1; i < span->piece_count; i++)
    ascends &= piece_bounds(&span->pieces[i - 1]).end <= span->pieces[i].start[RT_TO];
  if (ascends || rt_span_stretches(span) > MOST_SEARCHED_STRETCHES)
    return !ascends;
  rd_mark mark = rd_arena_mark(arena);
  mv_stretches sorted = mv_span_stretches(arena, span);
  bool repeats = false;
  for (const mv_stretch *next = sorted.items + 1; next < sorted.items + sorted.count; next++)
    repeats |= next[-1].start[RT_TO] + next[-1].length > next->start[RT_TO];
  rd_arena_release(arena, mark);
  return repeats;
}

int64_t mv_product_cells(int dim_count, const rt_span *spans) {
  int64_t cells = 1;
  for (int d = 0; d < dim_count; d++)
    cells *= spans[d].cells;
  return cells;
}

/* The first of the ascending stretches that reaches past a cell. */
static int first_past(const mv_stretches *stretches, int64_t cell) {
  int low = 0, high = stretches->count;
  while (low < high) {
    int middle = low + (high - low) / 2;
    if (stretches->items[middle].start[RT_TO] + stretches->items[middle].length > cell)
      high = middle;
    else
      low = middle + 1;
  }
  return low;
}

static void split_span(redist_arena *arena, const rt_span *span, const mv_stretches *taken,
                       rt_span *inside, rt_span *outside) {
  mv_stretches all = mv_span_stretches(arena, span), parts[2] = {{0}};
  for (int i = 0; i < all.count; i++)
    for (mv_stretch left = all.items[i]; left.length > 0;) {
      int next = first_past(taken, left.start[RT_TO]);
      int64_t gap =
          next < taken->count ? taken->items[next].start[RT_TO] - left.start[RT_TO] : left.length;
      mv_stretch part = left;
      part.length = rd_min(left.length, gap > 0 ? gap : gap + taken->items[next].length);
      RD_PUSH(arena, &parts[gap > 0], part);
      left = (mv_stretch){{left.start[RT_FROM] + part.length, left.start[RT_TO] + part.length},
                          left.length - part.length};
    }
  *inside = mv_span_of(arena, parts[0]);
  *outside = mv_span_of(arena, parts[1]);
}

void mv_product_subtract(redist_arena *arena, int dim_count, const rt_span *whole,
                         const mv_stretches *taken, mv_products *rest) {
  rt_span inside[REDIST_MAX_DIMS], outside[REDIST_MAX_DIMS];
  rd_mark mark = rd_arena_mark(arena);
  for (int d = 0; d < dim_count; d++) {
    split_span(arena, &whole[d], &taken[d], &inside[d], &outside[d]);
    if (inside[d].cells == 0) {
      rd_arena_release(arena, mark);
      RD_PUSH(arena, rest, whole);
      return;
    }
  }
  for (int d = 0; d < dim_count; d++) {
    if (outside[d].cells == 0)
      continue;
    rt_span *spans = RD_COPY(arena, rt_span, whole, dim_count);
    for (int before = 0; before < d; before++)
      spans[before] = inside[before];
    spans[d] = outside[d];
    RD_PUSH(arena, rest, spans);
  }
}
