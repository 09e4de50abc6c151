/* A summary is: whether the source has cells; for each dimension its runs, or a digest of them; and
 * the pitches of its tiles. */
#include "move/route/holders.h"

#include <string.h>

#include "layout/runs.h"
#include "runtime/route/overlap.h"
#include "support/checked.h"
#include "support/map.h"

/* Every run of a target meets every run of every class, so both must be few. */
enum { MOST_SOURCE_RUNS = 4, MOST_TARGET_RUNS = 8 };

enum { RUN_WORDS = sizeof(redist_run) / sizeof(int64_t), DIGEST_WORDS = 2 };

/* The places of the needs. The least of a number is found as the highest of its complement. */
enum { LACKS_LAYOUT, LAYOUT_DIGEST, LAYOUT_COMPLEMENT = 3, FIRST_DIM = 5 };
enum { RUNS, IS_LISTED, BEGIN_COMPLEMENT, END };

redist_status mv_holders_needs(mv_setup *setup, const mv_side sides[2],
                               int64_t needs[MV_NEED_WORDS]) {
  const mv_side *source = &sides[RT_FROM], *target = &sides[RT_TO];
  mv_digest digest = {{0}};
  mv_side_digest(setup, source, &digest);
  needs[LACKS_LAYOUT] = !source->layout;
  for (int half = 0; half < DIGEST_WORDS; half++) {
    needs[LAYOUT_DIGEST + half] = (int64_t)digest.halves[half];
    needs[LAYOUT_COMPLEMENT + half] = (int64_t)~digest.halves[half];
  }
  for (int d = 0; d < source->dim_count; d++) {
    int64_t *need = needs + FIRST_DIM + (int64_t)d * MV_NEEDS_A_DIM;
    need[RUNS] = source->cells > 0 ? source->runs[d].count : 0;
    need[IS_LISTED] = need[RUNS] > MOST_SOURCE_RUNS ||
                      (target->cells > 0 && target->runs[d].count > MOST_TARGET_RUNS);
    need[BEGIN_COMPLEMENT] = ~source->shape[d];
    need[END] = 0;
    for (int i = 0; i < need[RUNS]; i++) {
      const redist_run *run = &source->runs[d].items[i];
      /* It could have an index twice, which the directory sorts out. */
      need[IS_LISTED] |= run->first < need[END];
      need[BEGIN_COMPLEMENT] = rd_max(need[BEGIN_COMPLEMENT], ~run->first);
      need[END] = rd_max(need[END], rd_run_end(run));
    }
  }
  return REDIST_OK;
}

static int64_t words_of(const mv_holders_dim *dim) {
  return dim->run_count > 0 ? dim->run_count * RUN_WORDS : DIGEST_WORDS;
}

static void summarize_runs(const mv_holders_dim *dim, const mv_runs *runs, int64_t *words) {
  size_t bytes = (size_t)runs->count * sizeof *runs->items;
  if (dim->run_count > 0) {
    memcpy(words, runs->items, bytes);
    return;
  }
  mv_digest digest = {{0}};
  mv_digest_add(&digest, runs->items, bytes);
  memcpy(words, &digest, sizeof digest);
}

mv_holders mv_holders_lay_out(const int64_t needs[MV_NEED_WORDS], int dim_count,
                              int64_t pitch_count) {
  mv_holders holders = {.dim_count = dim_count, .share_layout = !needs[LACKS_LAYOUT]};
  for (int half = 0; half < DIGEST_WORDS; half++)
    holders.share_layout &= needs[LAYOUT_DIGEST + half] == ~needs[LAYOUT_COMPLEMENT + half];
  int64_t offset = 1;
  for (int d = 0; d < dim_count; d++) {
    const int64_t *need = needs + FIRST_DIM + (int64_t)d * MV_NEEDS_A_DIM;
    holders.dims[d] = (mv_holders_dim){.run_count = need[IS_LISTED] ? 0 : rd_max(1, need[RUNS]),
                                       .indices = {~need[BEGIN_COMPLEMENT], need[END]},
                                       .offset = offset};
    offset += words_of(&holders.dims[d]);
  }
  holders.pitches_offset = offset;
  holders.width = offset + pitch_count;
  return holders;
}

void mv_holders_summarize(const mv_holders *holders, const mv_side *source, int rank) {
  int64_t *own = holders->summaries + holders->width * rank;
  own[0] = source->cells > 0;
  for (int d = 0; d < source->dim_count && own[0]; d++)
    summarize_runs(&holders->dims[d], &source->runs[d], own + holders->dims[d].offset);
}

/* For each rank, the lowest whose summary has the same words there. */
static int *classify(mv_setup *setup, const mv_holders *holders, int64_t offset, int64_t words) {
  int *classes = RD_NEW(setup->scratch, int, setup->size);
  rd_mark mark = rd_arena_mark(setup->scratch);
  rd_map firsts = {.arena = setup->scratch};
  size_t bytes = (size_t)words * sizeof(int64_t);
  for (int rank = 0; rank < setup->size; rank++) {
    const int64_t *summary = holders->summaries + holders->width * rank;
    const int *first = summary[0] ? rd_map_get_bytes(&firsts, summary + offset, bytes) : &(int){-1};
    classes[rank] = first ? *first : rank;
    if (!first)
      rd_map_put_bytes(&firsts, summary + offset, bytes, &classes[rank]);
  }
  rd_arena_release(setup->scratch, mark);
  return classes;
}

static rt_span meet_runs(redist_arena *arena, const int64_t *words, int64_t run_count,
                         const mv_runs *wanted) {
  redist_run held[MOST_SOURCE_RUNS];
  memcpy(held, words, (size_t)run_count * sizeof *held);
  rt_span_builder builder = {0};
  for (int pass = 0; pass < 2 && (pass == 0 || builder.count > 0); pass++) {
    if (pass == 1)
      builder = (rt_span_builder){.pieces = RD_NEW(arena, rt_piece, builder.count)};
    for (int w = 0; w < wanted->count; w++)
      for (int h = 0; h < run_count && held[h].count > 0; h++)
        rt_span_add_runs(&builder, &held[h], &wanted->items[w]);
  }
  return rt_span_built(&builder);
}

redist_status mv_holders_meet(mv_setup *setup, const mv_side *target, mv_holders *holders) {
  holders->replicas = classify(setup, holders, 0, holders->pitches_offset);
  for (int d = 0; d < holders->dim_count; d++) {
    mv_holders_dim *dim = &holders->dims[d];
    dim->classes = classify(setup, holders, dim->offset, words_of(dim));
    dim->meetings = RD_NEW(setup->scratch, rt_span, setup->size);
    for (int rank = 0; rank < setup->size && dim->run_count > 0 && target->cells > 0; rank++)
      if (dim->classes[rank] == rank)
        dim->meetings[rank] =
            meet_runs(setup->scratch, holders->summaries + holders->width * rank + dim->offset,
                      dim->run_count, &target->runs[d]);
  }
  return REDIST_OK;
}

int64_t *mv_holders_pitches(const mv_holders *holders, int rank) {
  return holders->summaries + holders->width * rank + holders->pitches_offset;
}
