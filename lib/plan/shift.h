/* What a shift costs: a change of layout between two arrays, at offsets that may be unknown. */
#ifndef RD_PLAN_SHIFT_H
#define RD_PLAN_SHIFT_H

#include "plan/step.h"

/* The next few dimensions of each array, which count as one. */
typedef struct {
  int from_dims, to_dims;
  bool periodic;
  bool is_still; /* Its offset is known to be 0. */
} rd_shift_group;

typedef struct {
  int count;
  rd_shift_group items[REDIST_MAX_DIMS];
} rd_shift_groups;

/* Whether every rank holds the cells that it needs, at any offsets. */
bool rd_shift_is_local(const redist_layout *from, const redist_layout *to,
                       const rd_shift_groups *groups);
/* The exchange that it amounts to at the worst offsets. */
rd_change rd_shift_change(redist_arena *arena, const redist_layout *from, const redist_layout *to,
                          const rd_shift_groups *groups);

#endif
