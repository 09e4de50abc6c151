#include "lowered/plan/calls.h"

typedef struct {
  rt_kernel *function;
  int64_t tile_count;
  rt_operand operands[];
} kernel;

static int create_kernel(rt_lowered *plan, const void *settings, void *state) {
  (void)plan;
  *(kernel *)state = *(const kernel *)settings;
  return RT_OK;
}

RT_API void rt_lowered_add_kernel(rt_lowered *plan, int64_t tile_count, rt_kernel *function) {
  rt_lowered_add_state(plan, (int64_t)sizeof(kernel) + tile_count * (int64_t)sizeof(rt_operand),
                       &(kernel){.function = function, .tile_count = tile_count}, create_kernel,
                       NULL);
}

RT_API void rt_lowered_kernel(rt_lowered *plan, const int64_t *numbers, void *const *tiles) {
  kernel *self = plan->states[numbers[0]].data;
  const int64_t *layouts = numbers + 1;
  if (!rt_lowered_may_work(plan, layouts[0]))
    return;
  for (int64_t t = 0; t < self->tile_count; t++)
    self->operands[t] = (rt_operand){tiles[t], &plan->tiles[layouts[t]]};
  plan->status = self->function(plan->context, self->operands, layouts + self->tile_count);
}

static int create_description(rt_lowered *plan, const void *settings, void *state) {
  const int64_t *numbers = settings;
  rt_describe_tile(&plan->tiles[numbers[0]], numbers[1], state);
  return RT_OK;
}

RT_API void rt_lowered_add_description(rt_lowered *plan, int64_t layout, int64_t element_size) {
  rt_lowered_add_state(plan, sizeof(redist_tile), (const int64_t[]){layout, element_size},
                       create_description, NULL);
}

RT_API const redist_tile *rt_lowered_description(const rt_lowered *plan, int64_t state) {
  return plan->states[state].data;
}

typedef struct {
  rt_perform *perform;
  void *state;
} routine;

typedef struct {
  rt_prepare *prepare;
  rt_perform *perform;
  rt_routine_settings settings;
} routine_recipe;

static int create_routine(rt_lowered *plan, const void *settings, void *state) {
  const routine_recipe *recipe = settings;
  routine *self = state;
  self->perform = recipe->perform;
  return recipe->prepare(plan->context, plan->tiles, &recipe->settings, &self->state);
}

RT_API void rt_lowered_add_routine(rt_lowered *plan, rt_prepare *prepare, rt_perform *perform,
                                   const int64_t *words, rt_function *const *functions) {
  const int64_t count = words[1], *layouts = words + 2;
  routine_recipe recipe = {
      prepare,
      perform,
      {words[0], count, layouts, layouts + count, layouts + 2 * count, functions}};
  rt_lowered_add_state(plan, sizeof(routine), &recipe, create_routine, NULL);
}

RT_API void rt_lowered_routine(rt_lowered *plan, const int64_t *numbers, void *const *tiles) {
  const routine *self = plan->states[*numbers].data;
  if (plan->status == RT_OK)
    plan->status = self->perform(self->state, tiles);
}
