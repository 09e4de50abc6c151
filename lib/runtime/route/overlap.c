/* Intersects strided runs in time and space that do not grow with the extent. */
#include "runtime/route/overlap.h"

#include "support/checked.h"

/* Interleaved pieces each make a pass over the indices that they span, so they are issued in
 * batches that fit the cache, as long as that takes few batches. */
enum { RT_BATCH_INDICES = 8 << 10, RT_MOST_BATCHES = 256 };

/* Two runs, and the span that gets what they have in common. */
typedef struct {
  rt_span_builder *span;
  const redist_run *runs[2];
} rt_meeting_runs;

/* Grows `last` to take in a single stretch that continues it or its pattern. */
static bool rt_piece_absorb(rt_piece *last, const rt_piece *next) {
  int64_t gaps[2];
  for (rt_side side = RT_FROM; side <= RT_TO; side++)
    gaps[side] = next->start[side] - last->start[side] - (last->count - 1) * last->stride[side];
  if (next->count > 1 || gaps[RT_FROM] < last->length || gaps[RT_TO] < last->length)
    return false;
  if (last->count == 1 && gaps[RT_FROM] == last->length && gaps[RT_TO] == last->length) {
    last->length += next->length;
    return true;
  }
  bool in_step = gaps[RT_FROM] == last->stride[RT_FROM] && gaps[RT_TO] == last->stride[RT_TO];
  if (next->length != last->length || (last->count > 1 && !in_step))
    return false;
  last->stride[RT_FROM] = gaps[RT_FROM];
  last->stride[RT_TO] = gaps[RT_TO];
  last->count++;
  return true;
}

RT_API void rt_span_add(rt_span_builder *builder, rt_piece piece) {
  builder->cells += piece.length * piece.count;
  if (builder->count == 0 || !rt_piece_absorb(&builder->last, &piece)) {
    builder->last = piece;
    builder->count++;
  }
  if (builder->pieces)
    builder->pieces[builder->count - 1] = builder->last;
}

RT_API rt_span rt_span_built(const rt_span_builder *builder) {
  return (rt_span){builder->count, builder->pieces, builder->cells, {0, 0}};
}

static int64_t rt_run_end(const redist_run *run) {
  return run->first + (run->count - 1) * run->stride + run->length;
}

/* The tile's cell for an index that the run has. */
static int64_t rt_run_cell(const redist_run *run, int64_t index) {
  int64_t distance = index - run->first;
  if (run->count == 1)
    return run->local + distance;
  return run->local + distance / run->stride * run->length + distance % run->stride;
}

/* Adds `count` stretches of indices, `stride` apart, that both runs have. */
static void rt_add_stretches(const rt_meeting_runs *pair, int64_t first, int64_t length,
                             int64_t count, int64_t stride) {
  if (length <= 0 || count <= 0)
    return;
  rt_piece piece = {.count = count, .length = length};
  for (rt_side side = RT_FROM; side <= RT_TO; side++) {
    const redist_run *run = pair->runs[side];
    piece.start[side] = rt_run_cell(run, first);
    piece.stride[side] = count > 1 ? rt_run_cell(run, first + stride) - piece.start[side] : length;
  }
  if (piece.stride[RT_FROM] == length && piece.stride[RT_TO] == length) {
    piece.length *= count;
    piece.count = 1;
  }
  rt_span_add(pair->span, piece);
}

/* Adds what a run has of [low, high), and of the same interval in the next repeats - 1 periods. */
static void rt_add_interval(const rt_meeting_runs *pair, const redist_run *run, int64_t low,
                            int64_t high, int64_t repeats, int64_t period) {
  int64_t start = run->first + (low - run->first) / run->stride * run->stride;
  while (start < high) {
    int64_t begin = rd_max(start, low), length = rd_min(start + run->length, high) - begin;
    if (repeats == 1 && length == run->length) {
      int64_t whole = (high - start - length) / run->stride + 1;
      rt_add_stretches(pair, begin, length, whole, run->stride);
      start += whole * run->stride;
    } else {
      rt_add_stretches(pair, begin, length, repeats, period);
      start += run->stride;
    }
  }
}

/* The same, for what both runs have. */
static void rt_add_window(const rt_meeting_runs *pair, const redist_run *coarse,
                          const redist_run *fine, int64_t low, int64_t high, int64_t repeats,
                          int64_t period) {
  int64_t start = coarse->first + (low - coarse->first) / coarse->stride * coarse->stride;
  for (; start < high; start += coarse->stride) {
    int64_t begin = rd_max(start, low), end = rd_min(start + coarse->length, high);
    if (begin < end)
      rt_add_interval(pair, fine, begin, end, repeats, period);
  }
}

/* Two strided runs meet in a pattern that repeats with the least common multiple of their
 * strides. A piece can follow either that period or the finer stride: take the longer pieces. */
RT_API void rt_span_add_runs(rt_span_builder *builder, const redist_run *from,
                             const redist_run *to) {
  const rt_meeting_runs *pair = &(rt_meeting_runs){builder, {from, to}};
  const redist_run *coarse = from->stride > to->stride ? from : to;
  const redist_run *fine = coarse == from ? to : from;
  int64_t low = rd_max(from->first, to->first), high = rd_min(rt_run_end(from), rt_run_end(to));
  int64_t period;
  if (from->count > 1 && to->count > 1 &&
      rd_multiply(from->stride / rd_gcd(from->stride, to->stride), to->stride, &period)) {
    int64_t periods = (high - low) / period;
    int64_t batch = rd_max(RT_BATCH_INDICES / period, periods / RT_MOST_BATCHES);
    while (batch > rd_max(1, coarse->length / fine->stride) && periods > 1) {
      int64_t repeats = rd_min(batch, periods);
      rt_add_window(pair, coarse, fine, low, low + period, repeats, period);
      low += repeats * period;
      periods -= repeats;
    }
  }
  if (low < high)
    rt_add_window(pair, coarse, fine, low, high, 1, 0);
}

static bool rt_next_run(const redist_layout *layout, int dim, int64_t block, redist_cover cover,
                        int64_t *cursor, redist_run *run) {
  if (!redist_block_next_run(layout, dim, block, cover, cursor, run))
    return false;
  if (run->count == 1 || run->stride == run->length) {
    run->length *= run->count;
    run->stride = run->length;
    run->count = 1;
  }
  return true;
}

/* Owned runs ascend. Held runs do too, except where a periodic edge starts again. */
static void rt_add_blocks(rt_span_builder *builder, const redist_layout *const layouts[2], int dim,
                          const int64_t blocks[2]) {
  redist_run runs[2], *from = &runs[RT_FROM], *to = &runs[RT_TO];
  int64_t held = 0, resume = 0, reached = 0;
  while (rt_next_run(layouts[RT_TO], dim, blocks[RT_TO], REDIST_HELD, &held, to)) {
    if (to->first < reached)
      resume = 0;
    reached = rt_run_end(to);
    int64_t owned = resume;
    while (rt_next_run(layouts[RT_FROM], dim, blocks[RT_FROM], REDIST_OWNED, &owned, from) &&
           from->first < reached) {
      rt_span_add_runs(builder, from, to);
      if (rt_run_end(from) <= reached)
        resume = owned;
    }
  }
}

RT_API int rt_overlap(rt_pool *pool, const redist_layout *const layouts[2], int dim,
                      const int64_t blocks[2], rt_span *span) {
  rt_span_builder builder = {0};
  rt_add_blocks(&builder, layouts, dim, blocks);
  *span = rt_span_built(&builder);
  if (!pool || builder.count == 0)
    return RT_OK;
  builder = (rt_span_builder){.pieces = RT_NEW(pool, rt_piece, builder.count)};
  if (!builder.pieces)
    return RT_ERROR_NO_MEMORY;
  rt_add_blocks(&builder, layouts, dim, blocks);
  span->pieces = builder.pieces;
  return RT_OK;
}
