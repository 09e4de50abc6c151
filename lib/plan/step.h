/* What each kind of step may do, and what it costs. */
#ifndef RD_PLAN_STEP_H
#define RD_PLAN_STEP_H

#include "plan/traffic.h"
#include "redist/plan.h"

enum { RD_STEP_KIND_COUNT = REDIST_STEP_REDUCE_SCATTER + 1 };

/* Two layouts of one array, measured once for any kind of step. */
typedef struct {
  const redist_layout *from, *to;
  bool known;                                     /* No size is left until run time. */
  const redist_layout *nominal_from, *nominal_to; /* What the traffic was measured on. */
  rd_traffic traffic;
} rd_change;

/* Whether both are valid and of one shape, and `from` can be a source. */
redist_status rd_check_ends(const redist_layout *from, const redist_layout *to,
                            redist_error *error);
bool rd_same_shape(const redist_layout *a, const redist_layout *b);
/* Whether a dimension, or any dimension, has a halo or a window. */
bool rd_dim_overlaps(const redist_dim *dim);
bool rd_layout_overlaps(const redist_layout *layout);

rd_change rd_change_of(redist_arena *arena, const redist_layout *from, const redist_layout *to);
/* Why that kind of step cannot make the change, or NULL if it can. */
const char *rd_step_objection(redist_arena *arena, redist_step_kind kind, const rd_change *change);
/* The objection as an error. */
redist_status rd_step_check(redist_arena *arena, redist_step_kind kind, const rd_change *change,
                            redist_error *error);

bool rd_step_reduces(redist_step_kind kind);
/* The parts along which a reduction step combines tiles. */
rd_digits rd_resolved_digits(const rd_change *change);
int64_t rd_step_cost(redist_step_kind kind, const rd_change *change);
int64_t rd_step_messages(redist_step_kind kind, const rd_change *change);

#endif
