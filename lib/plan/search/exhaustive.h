/* Filling in an outline by trying every layout, which suits small meshes only. */
#ifndef RD_PLAN_SEARCH_EXHAUSTIVE_H
#define RD_PLAN_SEARCH_EXHAUSTIVE_H

#include "plan/search/outline.h"
#include "support/map.h"

typedef struct {
  const rd_search_problem *problem; /* Its ends are simplified, and on one mesh. */
  rd_digits movable;                /* Whole axes, less what has to stay in place. */
  rd_map by_volume;                 /* The layouts listed so far. */
} rd_universe;

/* For an outline that has its volumes, moves and permutes. Spends *budget, and gives up when that
 * is negative. */
bool rd_fill_exhaustively(rd_universe *all, const rd_outline *outline, int64_t *budget,
                          rd_sequence *sequence);

#endif
