/* Turns the indices that runs have in common into pieces, between the cells of two tiles. */
#include "runtime/route/overlap.h"

#include "layout/runs.h"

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

static void rt_add_stretches(void *meeting, redist_run common) {
  const rt_meeting_runs *pair = meeting;
  int64_t count = common.count, length = common.length;
  rt_piece piece = {.count = count, .length = length};
  for (rt_side side = RT_FROM; side <= RT_TO; side++) {
    const redist_run *run = pair->runs[side];
    int64_t before = rd_run_cells_below(run, common.first);
    piece.start[side] = run->local + before;
    piece.stride[side] =
        count > 1 ? rd_run_cells_below(run, common.first + common.stride) - before : length;
  }
  if (piece.stride[RT_FROM] == length && piece.stride[RT_TO] == length) {
    piece.length *= count;
    piece.count = 1;
  }
  rt_span_add(pair->span, piece);
}

RT_API void rt_span_add_runs(rt_span_builder *builder, const redist_run *from,
                             const redist_run *to) {
  rd_runs_meet(from, to, rt_add_stretches, &(rt_meeting_runs){builder, {from, to}});
}

/* The blocks that meet, along one dimension. */
typedef struct {
  const redist_layout *const *layouts;
  const rt_view *view;
  int dim;
  const int64_t *blocks;
} rt_block_pair;

static bool rt_next_run(const rt_block_pair *pair, rt_side side, int64_t *cursor, redist_run *run) {
  int64_t block = pair->blocks[side];
  if (pair->view
          ? !pair->view->next_run(pair->view, side, pair->dim, block, cursor, run)
          : !redist_block_next_run(pair->layouts[side], pair->dim, block,
                                   side == RT_FROM ? REDIST_OWNED : REDIST_HELD, cursor, run))
    return false;
  if (run->count == 1 || run->stride == run->length) {
    run->length *= run->count;
    run->stride = run->length;
    run->count = 1;
  }
  return true;
}

/* Owned runs ascend. Held runs do too, except where a periodic edge starts again. */
static void rt_add_blocks(rt_span_builder *builder, const rt_block_pair *pair) {
  redist_run runs[2], *from = &runs[RT_FROM], *to = &runs[RT_TO];
  int64_t held = 0, resume = 0, reached = 0;
  while (rt_next_run(pair, RT_TO, &held, to)) {
    if (to->first < reached)
      resume = 0;
    reached = rd_run_end(to);
    int64_t owned = resume;
    while (rt_next_run(pair, RT_FROM, &owned, from) && from->first < reached) {
      rt_span_add_runs(builder, from, to);
      if (rd_run_end(from) <= reached)
        resume = owned;
    }
  }
}

RT_API int rt_overlap(rt_pool *pool, const redist_layout *const layouts[2], const rt_view *view,
                      int dim, const int64_t blocks[2], rt_span *span) {
  const rt_block_pair pair = {layouts, view, dim, blocks};
  rt_span_builder builder = {0};
  rt_add_blocks(&builder, &pair);
  *span = rt_span_built(&builder);
  if (!pool || builder.count == 0)
    return RT_OK;
  builder = (rt_span_builder){.pieces = RT_NEW(pool, rt_piece, builder.count)};
  if (!builder.pieces)
    return RT_ERROR_NO_MEMORY;
  rt_add_blocks(&builder, &pair);
  span->pieces = builder.pieces;
  return RT_OK;
}
