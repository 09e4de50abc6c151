/* The passes that schedule one function of the per-rank form. Each has a file of its name, with an
 * example on top. None changes what the function computes. */
#ifndef RD_SCHEDULE_PASSES_H
#define RD_SCHEDULE_PASSES_H

#include "ir/ir.h"

/* How much time the passes may spend to save memory. */
typedef struct {
  int unused;
} rd_effort;

typedef void rd_schedule_pass(rd_ir *ir, MlirOperation function, const rd_effort *effort);

rd_schedule_pass rd_simplify_tiles, rd_match_products, rd_fold_transposes, rd_embed_halos, rd_fuse,
    rd_order_loops, rd_assign_buffers, rd_assign_slots;

/* Calls `rewrite` on each live op of that name, and then removes what has become dead. */
void rd_rewrite_each(rd_ir *ir, MlirOperation function, const char *name,
                     void (*rewrite)(rd_ir *ir, MlirOperation op));

#endif
