/* A side as this rank has it: for each dimension, runs of indices that have been checked. */
#ifndef MV_SIDE_H
#define MV_SIDE_H

#include "move/setup.h"
#include "redist/move.h"

/* In the tile's order. A run of one stretch has its length as its stride; in any other the
 * stretches ascend, with gaps. Their cells follow one another in the tile. */
typedef RD_VECTOR(redist_run) mv_runs;

typedef struct {
  const char *name;            /* For messages. */
  const redist_layout *layout; /* With known sizes. NULL for own indices. */
  int dim_count;
  int64_t base;
  bool column_major;
  int64_t shape[REDIST_MAX_DIMS];
  int64_t extents[REDIST_MAX_DIMS]; /* Of the tile. */
  int64_t tile_cells;
  /* Of the cells that the side covers, which may leave out some at each end of the tile. */
  mv_runs runs[REDIST_MAX_DIMS];
  int64_t cells;
} mv_side;

/* A stage. The side lives in the scratch arena, and may borrow the given layout. */
redist_status mv_side_read(mv_setup *setup, const redist_side *given, const char *name,
                           redist_cover cover, mv_side *side);
/* The tile's cells that the side covers along a dimension, as a run of one stretch. */
redist_run mv_side_covered(const mv_side *side, int dim);
/* The global index of such a cell, counted from the side's base. */
int64_t mv_side_index(const mv_side *side, int dim, int64_t cell);
/* Such as "[12, 8]". */
const char *mv_tuple(redist_arena *arena, int dim_count, const int64_t *numbers);
/* Adds the layout's notation, or nothing for own indices. */
void mv_side_digest(mv_setup *setup, const mv_side *side, mv_digest *digest);

#endif
