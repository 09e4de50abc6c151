#include "lowered/plan/steps.h"

#include "runtime/program/shift.h"
#include "runtime/program/tile_edges.h"
#include "runtime/program/unify.h"

static void run_step(rt_lowered *plan, int64_t step, const void *from, void *to) {
  if (plan->status == RT_OK)
    plan->status = rt_run_step(plan->context, (int)step, from, to);
}

RT_API void rt_lowered_steps(rt_lowered *plan, const int64_t *numbers, void *const *tiles) {
  const void *from = tiles[0];
  for (int64_t i = 0; i < numbers[1]; i++) {
    void *to = i + 1 < numbers[1] ? rt_slot(plan->context, (int)(i % 2)) : tiles[1];
    run_step(plan, numbers[0] + i, from, to);
    from = to;
  }
}

RT_API void rt_lowered_update_halo(rt_lowered *plan, const int64_t *numbers, void *const *tiles) {
  const rt_step *step = &plan->description.program.steps[numbers[0]];
  run_step(plan, numbers[0], tiles[0], tiles[0]);
  if (numbers[1])
    rt_clear_edges(&plan->tiles[step->to], step->element->size, tiles[0]);
}

RT_API void rt_lowered_shift(rt_lowered *plan, const int64_t *numbers, void *const *tiles) {
  rt_shift_group groups[REDIST_MAX_DIMS];
  for (int g = 0; g < numbers[2]; g++) {
    const int64_t *own = numbers + 3 + 4 * g;
    groups[g] = (rt_shift_group){own[0], own[1], own[2], own[3]};
  }
  if (plan->status == RT_OK)
    plan->status = rt_run_shift(plan->context, (int)numbers[0], (rt_shift_kind)numbers[1],
                                (int)numbers[2], groups, tiles[0], tiles[1]);
}

RT_API void rt_lowered_copy(rt_lowered *plan, const int64_t *numbers, void *const *tiles) {
  rt_copy_tile(&plan->tiles[numbers[0]], numbers[1], tiles[0], tiles[1]);
}

RT_API void rt_lowered_unify(rt_lowered *plan, const int64_t *numbers, void *const *tiles) {
  if (plan->status == RT_OK)
    plan->status = rt_unify(plan->context, (int)numbers[0], numbers[1], tiles[0]);
}
