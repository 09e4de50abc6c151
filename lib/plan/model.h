/* Predicts how long a step takes. */
#ifndef RD_PLAN_MODEL_H
#define RD_PLAN_MODEL_H

#include "plan/profile.h"
#include "plan/step.h"

/* The parts of a step's time that no schedule can save. Slices, halos and windows can leave in
 * place the cells that a rank keeps; other steps copy them. */
typedef struct {
  double starting; /* What its messages would take if they were empty. */
  double moving;   /* What the bytes add. */
} rd_times;

rd_times rd_step_times(const rd_profile *profile, redist_step_kind kind, const rd_change *change,
                       int64_t element_bytes);
double rd_step_seconds(const rd_profile *profile, redist_step_kind kind, const rd_change *change,
                       int64_t element_bytes);

/* No sequence of two or more communicating steps makes the change in less time. */
double rd_least_staged_seconds(const rd_profile *profile, const rd_change *change,
                               int64_t element_bytes);

#endif
