/* The passes that schedule one function of the per-rank form. Each has a file of its name, with an
 * example on top. None changes what the function computes. */
#ifndef RD_SCHEDULE_PASSES_H
#define RD_SCHEDULE_PASSES_H

#include "ir/generic.h"
#include "redist/layout.h"

/* How much time the passes may spend to save memory. */
typedef struct {
  double strip_bytes; /* What the tiles of one strip should take together; 0 for no strips. */
  double strip_gain;  /* How many times larger than its results a strip loop's tiles must be. */
  bool favours_speed; /* Whether strips may be longer where short ones would be slow. */
  bool reorders;
  bool overlaps;         /* A step in flight holds its two tiles for longer. */
  double part_to_remake; /* Of the peak. */
} rd_effort;

typedef void rd_schedule_pass(rd_ir *ir, MlirOperation function, const rd_effort *effort);

rd_schedule_pass rd_simplify_tiles, rd_match_products, rd_fold_transposes, rd_embed_halos,
    rd_turn_tiles, rd_fuse, rd_recompute, rd_make_strips, rd_order_ops, rd_order_loops, rd_prefetch,
    rd_overlap, rd_assign_buffers, rd_assign_slots;

/* Calls `rewrite` on each live op of that name, and then removes what has become dead. */
void rd_rewrite_each(rd_ir *ir, MlirOperation function, const char *name,
                     void (*rewrite)(rd_ir *ir, MlirOperation op));
const redist_layout *rd_layout_of(rd_ir *ir, MlirValue tile);
MlirValue rd_build_empty(rd_builder *builder, MlirType type);
/* A generic that copies each cell. */
MlirValue rd_build_move(rd_builder *builder, rd_access from, rd_access to);

#endif
