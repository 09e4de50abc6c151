/* The same calls of the run time as generated C makes, in the same order. */
#include "lowered/plan/plan.h"

#include <stdlib.h>

#include "runtime/program/call.h"
#include "support/checked.h"

static int prepare(rt_lowered *plan, const char *description, const int64_t *sizes) {
  plan->arena = redist_arena_create();
  if (!plan->arena)
    return RT_ERROR_NO_MEMORY;
  RT_TRY(rt_description_read(plan->arena, description, &plan->description));
  const rt_program *program = &plan->description.program;
  int given = program->size_count - program->computed_count;
  int port_count = program->argument_count + program->result_count;
  if (given > 0 && !sizes)
    return RT_ERROR_ARGUMENT;
  int64_t cell_bytes = 1;
  for (int i = 0; i < port_count; i++)
    cell_bytes = rd_max(cell_bytes, program->ports[i].element->size);
  plan->spare_cell = calloc(1, (size_t)cell_bytes);
  plan->sizes = calloc((size_t)program->size_count + 1, sizeof *plan->sizes);
  plan->tiles = calloc((size_t)program->layout_count + 1, sizeof *plan->tiles);
  plan->ports = calloc((size_t)port_count + 1, sizeof *plan->ports);
  plan->states = calloc((size_t)plan->description.state_count + 1, sizeof *plan->states);
  if (!plan->spare_cell || !plan->sizes || !plan->tiles || !plan->ports || !plan->states)
    return RT_ERROR_NO_MEMORY;
  for (int k = 0; k < given; k++)
    plan->sizes[k] = sizes[k];
  rt_description_compute_sizes(&plan->description, plan->sizes);
  return RT_OK;
}

static int start(rt_lowered *plan, MPI_Comm comm, int status, rt_lowered_set_up *set_up) {
  const rt_program *program = &plan->description.program;
  RT_TRY(rt_create(comm, program, plan->sizes, status, &plan->context));
  rt_find_tiles(plan->context, program, plan->tiles);
  set_up(plan);
  RT_TRY(plan->status);
  return program->memory_limit > 0 ? rt_check_memory_limit(plan->context) : RT_OK;
}

RT_API int rt_lowered_create(MPI_Comm comm, const int64_t *sizes, rt_lowered **plan,
                             const char *description, rt_lowered_set_up *set_up,
                             rt_lowered_body *body) {
  rt_lowered *made = calloc(1, sizeof *made), none = {0};
  int status = !plan   ? RT_ERROR_ARGUMENT
               : !made ? RT_ERROR_NO_MEMORY
                       : prepare(made, description, sizes);
  status = start(made ? made : &none, comm, status, set_up);
  if (status != RT_OK) {
    rt_lowered_destroy(made);
    made = NULL;
  }
  if (made)
    made->body = body;
  if (plan)
    *plan = made;
  return status;
}

RT_API void rt_lowered_add_state(rt_lowered *plan, int64_t bytes, const void *settings,
                                 int (*create)(rt_lowered *, const void *settings, void *state),
                                 void (*destroy)(void *state)) {
  if (plan->status != RT_OK)
    return;
  void *state = rt_allocate(plan->context, 1, bytes);
  if (state)
    plan->states[plan->state_count++] = (rt_lowered_state){state, destroy};
  plan->status = rt_agree(plan->context, state ? RT_OK : RT_ERROR_NO_MEMORY);
  if (plan->status == RT_OK)
    plan->status = rt_agree(plan->context, create(plan, settings, state));
}

RT_API void rt_lowered_destroy(rt_lowered *plan) {
  if (!plan)
    return;
  for (int i = plan->state_count - 1; i >= 0; i--)
    if (plan->states[i].destroy)
      plan->states[i].destroy(plan->states[i].data);
  rt_destroy(plan->context);
  redist_arena_destroy(plan->arena);
  rt_spare_blocks_release(&plan->spare_blocks);
  free(plan->spare_cell);
  free(plan->sizes);
  free(plan->tiles);
  free((void *)plan->ports);
  free(plan->states);
  free(plan);
}

static int take_own_status(rt_lowered *plan) {
  int status = plan->status;
  plan->status = RT_OK;
  return status;
}

RT_API int rt_lowered_run(rt_lowered *plan, const void *const *arguments, void *const *results) {
  if (!plan)
    return RT_ERROR_ARGUMENT;
  if (rt_is_idle(plan->context))
    return rt_share_failure(plan->context, RT_OK);
  const rt_program *program = &plan->description.program;
  rt_list_tiles(program, arguments, results, plan->ports);
  RT_TRY(rt_begin_call(plan->context, plan->ports));
  for (int i = 0; i < program->argument_count + program->result_count; i++)
    if (plan->tiles[program->ports[i].layout].count == 0)
      plan->ports[i] = plan->spare_cell;
  plan->body(plan, plan->ports);
  return rt_end_call(plan->context, take_own_status(plan));
}

RT_API void *rt_lowered_malloc(rt_lowered *plan, int64_t bytes) {
  return rt_spare_blocks_take(&plan->spare_blocks, bytes);
}

RT_API void rt_lowered_free(rt_lowered *plan, void *block) {
  rt_spare_blocks_give(&plan->spare_blocks, block);
}

RT_API int64_t rt_lowered_is_sound(const rt_lowered *plan) {
  return plan->status == RT_OK;
}

RT_API int64_t rt_lowered_may_work(const rt_lowered *plan, int64_t layout) {
  return plan->status == RT_OK && plan->tiles[layout].held;
}

RT_API int rt_lowered_take_status(rt_lowered *plan) {
  return rt_share_failure(plan->context, take_own_status(plan));
}
