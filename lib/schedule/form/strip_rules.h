/* Which ops can run a strip at a time, and how. The pass and the verifier share these rules. */
#ifndef RD_SCHEDULE_STRIP_RULES_H
#define RD_SCHEDULE_STRIP_RULES_H

#include "schedule/form/generics.h"
#include "schedule/form/tiles.h"

typedef enum {
  RD_STRIP_NEVER,
  RD_STRIP_REPEATS, /* It touches no strip, and is run again for each. */
  RD_STRIP_KERNEL,  /* One of its loops is cut, and it reads and writes whole tiles too. */
  RD_STRIP_FOLLOWS  /* It takes and gives only strips, so its operands say how it is cut. */
} rd_strip_kind;

rd_strip_kind rd_strip_kind_of(rd_ir *ir, MlirOperation op);

/* The loops of a kernel, with an access for each operand. */
rd_generic rd_loops_of_kernel(rd_ir *ir, MlirOperation op);
/* The dimension that is cut with the loop: the only one to follow it, and just it. Otherwise
 * RD_UNCUT. */
int rd_dim_cut_by(const rd_access *access, int loop);
/* The same for a result; RD_ACCUMULATED if the loop reduces. */
int rd_result_dim_cut_by(const rd_generic *loops, int result, int loop);
/* Whether cutting the loop keeps the kernel's values, given the loops that are cut already. */
bool rd_may_cut_loop(MlirOperation op, const rd_generic *loops, int loop,
                     const rd_stripping *outer);
/* For an op that follows: the dimension of `to` that is cut with that of `from`, or RD_UNCUT. */
int rd_following_dim(MlirOperation op, const rd_tile *from, int dim, const rd_tile *to);
/* Whether each rank has as many cells along the two dimensions. */
bool rd_same_range(const rd_tile *a, int a_dim, const rd_tile *b, int b_dim);

#endif
