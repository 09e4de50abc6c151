/* Counts the indices that two blocks share, in time that follows their runs, not their sizes. */
#include "plan/overlap.h"

#include "layout/runs.h"
#include "support/checked.h"

enum { MAX_PAIRS = 1 << 14 };

/* Among ascending runs, the first that reaches past `index`. */
static int first_past(const redist_run *runs, int low, int high, int64_t index) {
  while (low < high) {
    int middle = low + (high - low) / 2;
    if (rd_run_end(&runs[middle]) > index)
      high = middle;
    else
      low = middle + 1;
  }
  return low;
}

static int64_t count_cells(const rd_overlap *overlap, int64_t owned, int64_t wanted) {
  const rd_blocks *have = &overlap->owned, *want = &overlap->wanted;
  int end = have->first_run[owned + 1];
  int64_t cells = 0;
  for (int w = want->first_run[wanted]; w < want->first_run[wanted + 1]; w++) {
    const redist_run *run = &want->runs[w];
    for (int h = first_past(have->runs, have->first_run[owned], end, run->first);
         h < end && have->runs[h].first < rd_run_end(run); h++)
      cells += rd_runs_overlap(run, &have->runs[h]);
  }
  return cells;
}

int64_t rd_overlap_cells(rd_overlap *overlap, int64_t owned, int64_t wanted) {
  if (overlap->contiguous)
    return count_cells(overlap, owned, wanted);
  int64_t pair[] = {owned, wanted};
  int64_t *cells = rd_map_get_bytes(&overlap->known, pair, sizeof pair);
  if (!cells) {
    cells = RD_NEW(overlap->known.arena, int64_t, 1);
    *cells = count_cells(overlap, owned, wanted);
    rd_map_put_bytes(&overlap->known, pair, sizeof pair, cells);
  }
  return *cells;
}

static rd_blocks list_blocks(redist_arena *arena, const redist_layout *layout, int dim,
                             redist_cover cover) {
  int64_t count = redist_block_count(layout, dim);
  int *first_run = RD_NEW(arena, int, count + 1);
  int64_t *cells = RD_NEW(arena, int64_t, count);
  RD_VECTOR(redist_run) runs = {0};
  for (int64_t block = 0; block < count; block++) {
    redist_run run;
    for (int64_t cursor = 0; redist_block_next_run(layout, dim, block, cover, &cursor, &run);) {
      RD_PUSH(arena, &runs, run);
      cells[block] += run.length * run.count;
    }
    first_run[block + 1] = runs.count;
  }
  return (rd_blocks){count, runs.items, first_run, cells, RD_NEW(arena, int64_t, count)};
}

static void count_partners_by_pairs(rd_overlap *overlap) {
  for (int64_t wanted = 0; wanted < overlap->wanted.block_count; wanted++)
    for (int64_t owned = 0; owned < overlap->owned.block_count; owned++)
      if (count_cells(overlap, owned, wanted) > 0) {
        overlap->owned.partners[owned]++;
        overlap->wanted.partners[wanted]++;
      }
}

/* Contiguous owned blocks are one ascending list of runs, so each wanted run meets a range. */
static void count_partners_by_ranges(rd_overlap *overlap) {
  rd_blocks *have = &overlap->owned, *want = &overlap->wanted;
  int run_count = have->first_run[have->block_count];
  int64_t *change = RD_NEW(overlap->known.arena, int64_t, run_count + 1);
  for (int64_t wanted = 0; wanted < want->block_count; wanted++)
    for (int w = want->first_run[wanted]; w < want->first_run[wanted + 1]; w++) {
      int first = first_past(have->runs, 0, run_count, want->runs[w].first);
      int end = first_past(have->runs, first, run_count, rd_run_end(&want->runs[w]) - 1) + 1;
      want->partners[wanted] = rd_min(want->partners[wanted] + end - first, run_count);
      change[first]++;
      change[end]--;
    }
  int64_t partners = 0;
  for (int64_t owned = 0; owned < have->block_count; owned++)
    if (have->cells[owned] > 0) {
      partners += change[have->first_run[owned]];
      have->partners[owned] = rd_min(partners, want->block_count);
    }
}

static void bound_partners(rd_blocks *blocks, const rd_blocks *others) {
  for (int64_t block = 0; block < blocks->block_count; block++)
    blocks->partners[block] = rd_min(blocks->cells[block], others->block_count);
}

rd_overlap rd_overlap_of(redist_arena *arena, const redist_layout *from, const redist_layout *to,
                         int dim) {
  rd_overlap overlap = {
      .owned = list_blocks(arena, from, dim, REDIST_OWNED),
      .wanted = list_blocks(arena, to, dim, REDIST_HELD),
      .contiguous =
          redist_dim_is_contiguous(&from->dims[dim]) && redist_dim_is_contiguous(&to->dims[dim]),
      .known = {.arena = arena},
  };
  int64_t owned = overlap.owned.block_count, wanted = overlap.wanted.block_count;
  int64_t wanted_runs = overlap.wanted.first_run[wanted];
  bool few_pairs = owned == 1 || wanted == 1 || owned * wanted_runs <= MAX_PAIRS;
  bool wraps = to->dims[dim].edge == REDIST_EDGE_PERIODIC;
  if (overlap.contiguous && !(wraps && few_pairs)) {
    count_partners_by_ranges(&overlap);
  } else if (few_pairs) {
    count_partners_by_pairs(&overlap);
  } else {
    bound_partners(&overlap.owned, &overlap.wanted);
    bound_partners(&overlap.wanted, &overlap.owned);
  }
  return overlap;
}
