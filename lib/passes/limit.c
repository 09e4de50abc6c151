/* A stage sees one tile or one change at a time, and only its schedule knows what a whole function
 * needs. So the stage is tried on copies, ever more thriftily, and each is scheduled. */
#include "passes/limit.h"

#include <mlir-c/Diagnostics.h>
#include <stdio.h>

#include "dialect/verify.h"
#include "ir/build.h"
#include "plan/options.h"
#include "schedule/form/attributes.h"
#include "schedule/schedule.h"

typedef struct {
  rd_stage_function *stage, *rest;
  const rd_transform_options *options;
  int64_t aim; /* The limit that the stage is given; -1 for none. */
  rd_excess excess;
  char message[4096]; /* Of that, whose own goes with the trial's arena. */
} trial;

static bool run_with_aim(rd_ir *ir, MlirOperation module, const rd_transform_options *options,
                         rd_stage_function *stage, int64_t aim) {
  redist_options planner = *options->planner;
  planner.memory_limit = aim;
  planner.exceed_if_needed = true;
  rd_transform_options aimed = *options;
  aimed.planner = &planner;
  return stage(ir, module, &aimed);
}

static void record_limit(rd_ir *ir, MlirOperation module, int64_t limit) {
  rd_ops functions = rd_functions(ir, module);
  for (int i = 0; i < functions.count; i++)
    if (rd_function_is_public(functions.items[i]))
      rd_set_attribute(functions.items[i], RD_MEMORY_LIMIT, rd_i64_attribute(ir, limit));
}

static bool try_on_copy(rd_ir *ir, MlirOperation copy, void *data) {
  trial *self = data;
  ir->silent = true;
  if (!run_with_aim(ir, copy, self->options, self->stage, self->aim) ||
      (self->rest && !run_with_aim(ir, copy, self->options, self->rest, 0)))
    return false;
  record_limit(ir, copy, self->options->planner->memory_limit);
  if (!rd_verify(ir, copy) || !rd_try_schedules(ir, copy, &self->excess))
    return false;
  if (self->excess.message)
    snprintf(self->message, sizeof self->message, "%s", self->excess.message);
  return true;
}

/* Any other fault counts as a fit, so that the real run, or the translator, reports it. */
static bool fits(MlirOperation module, trial *self) {
  MlirOperation copy = mlirOperationClone(module);
  bool measured = rd_ir_run(copy, try_on_copy, self);
  mlirOperationDestroy(copy);
  return !measured || !self->excess.message;
}

bool rd_run_within_limit(rd_ir *ir, MlirOperation module, const rd_transform_options *options,
                         rd_stage_function *stage, rd_stage_function *rest) {
  int64_t limit = options->planner->memory_limit;
  if (limit < 0)
    return stage(ir, module, options);
  enum { FREE, LIMITED, THRIFTY, TRIAL_COUNT };
  const int64_t aims[TRIAL_COUNT] = {[FREE] = -1, [LIMITED] = limit, [THRIFTY] = 0};
  trial trials[TRIAL_COUNT];
  const trial *chosen = NULL;
  for (int i = 0; i < TRIAL_COUNT && (!chosen || chosen->excess.costs_time); i++) {
    trials[i] = (trial){stage, rest, options, .aim = aims[i]};
    if (fits(module, &trials[i]) && (!chosen || !trials[i].excess.costs_time))
      chosen = &trials[i];
  }
  if (chosen) {
    bool done = run_with_aim(ir, module, options, stage, chosen->aim);
    if (!rest)
      record_limit(ir, module, limit);
    return done;
  }
  /* Only these two come out the same under another limit, so only their figures are sure. */
  const trial *best = &trials[FREE];
  if (trials[THRIFTY].excess.least_limit < best->excess.least_limit)
    best = &trials[THRIFTY];
  mlirEmitError(best->excess.location, best->message);
  return false;
}
