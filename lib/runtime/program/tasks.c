/* Every rank has the same list of tasks, so the collective stage can walk it. */
#include "runtime/program/tasks.h"

#include "runtime/transport/mpi/group.h"
#include "runtime/transport/mpi/link_types.h"
#include "runtime/transport/mpi/messages.h"
#include "runtime/transport/shm/ring_links.h"
#include "support/checked.h"

static rt_task *rt_find_task(rt_task *task, const rt_step *step) {
  for (; task; task = task->same_source)
    if (task->step->method == step->method && task->step->to == step->to &&
        task->step->element == step->element && task->step->order == step->order)
      break;
  return task;
}

static int rt_route_task(rt_context *context, rt_task *task) {
  RT_TRY(rt_wire_type_create(task->step->element, &task->wire));
  task->has_wire = true;
  int status = task->step->method()->route(context, task);
  rt_pool_release(&context->scratch);
  task->sides = NULL;
  for (int phase = 0; phase < task->phase_count && status == RT_OK; phase++) {
    task->phases[phase]->wire = &task->wire;
    rt_transfer_sort(task->phases[phase]);
    rt_transfer_request_rings(&context->node, task->phases[phase]);
  }
  return status;
}

RT_API int rt_tasks_route(rt_context *context) {
  const rt_program *program = context->program;
  rt_task **by_source = RT_NEW(&context->pool, rt_task *, program->layout_count);
  rt_task **end = &context->first_task;
  context->tasks = RT_NEW(&context->pool, rt_task *, program->step_count);
  if (!by_source || !context->tasks)
    return RT_ERROR_NO_MEMORY;
  for (int i = 0; i < program->step_count; i++) {
    const rt_step *step = &program->steps[i];
    context->tasks[i] = rt_find_task(by_source[step->from], step);
    if (context->tasks[i])
      continue;
    rt_task *task = RT_NEW(&context->pool, rt_task, 1);
    if (!task)
      return RT_ERROR_NO_MEMORY;
    *task = (rt_task){.step = step,
                      .from = &context->layouts[step->from],
                      .to = &context->layouts[step->to],
                      .same_source = by_source[step->from]};
    *end = context->tasks[i] = by_source[step->from] = task;
    end = &task->next;
    RT_TRY(rt_route_task(context, task));
  }
  return RT_OK;
}

/* Under a limit, staging takes half of what the fullest rank has left, as more tables follow. */
static int rt_agree_on_staging(const rt_context *context, int64_t *budget) {
  const rt_program *program = context->program;
  *budget = program->staging_bytes > 0 ? program->staging_bytes : REDIST_MAX_STAGING_BYTES;
  if (program->memory_limit > 0) {
    int64_t left = program->memory_limit - program->scratch_bytes - rt_workspace_bytes(context);
    int64_t own = rd_min(*budget, left / 2);
    RT_TRY(RT_MPI(MPI_Allreduce(&own, budget, 1, MPI_INT64_T, MPI_MIN, context->comm)));
  }
  *budget = rd_min(rd_max(*budget, REDIST_MIN_STAGING_BYTES), REDIST_MAX_STAGING_BYTES);
  *budget -= *budget % (4 * RT_CACHE_LINE);
  return RT_OK;
}

RT_API int rt_tasks_connect(rt_context *context) {
  int64_t budget;
  RT_TRY(rt_agree_on_staging(context, &budget));
  RT_TRY(rt_node_open_rings(&context->node, context->comm, budget / 2));
  context->staging_limit = context->node.size > 0 ? budget / 4 : budget / 2;
  bool uses_groups =
      context->node.size < context->size && context->transport != RT_TRANSPORT_DATATYPE;
  for (rt_task *task = context->first_task; task; task = task->next) {
    for (int phase = 0; phase < task->phase_count; phase++)
      rt_transfer_take_rings(&context->node, task->phases[phase]);
    if (task->group && uses_groups)
      RT_TRY(task->step->method()->connect(context, task));
    else
      task->group = NULL;
  }
  return RT_OK;
}

static int rt_finish_task(rt_context *context, const rt_task *task) {
  for (int phase = 0; phase < task->phase_count && !task->group; phase++)
    RT_TRY(rt_messages_prepare(context, task, task->phases[phase]));
  if (!task->group || !task->group->typed)
    return RT_OK;
  const rt_transfer *transfer = task->phases[0];
  for (rt_side side = RT_FROM; side <= RT_TO; side++)
    for (int i = 0; i < transfer->remote[side].count; i++)
      RT_TRY(rt_link_make_types(context, task, transfer->remote[side].items[i], side));
  return RT_OK;
}

RT_API int rt_tasks_finish(rt_context *context) {
  for (const rt_task *task = context->first_task; task; task = task->next)
    RT_TRY(rt_finish_task(context, task));
  return rt_messages_allocate(context);
}

RT_API void rt_tasks_free(rt_context *context) {
  for (rt_task *task = context->first_task; task; task = task->next) {
    for (int phase = 0; phase < task->phase_count; phase++)
      rt_transfer_free_types(task->phases[phase]);
    if (task->has_wire)
      rt_wire_type_free(&task->wire);
  }
  for (int i = 0; i < context->subcomm_count; i++)
    if (context->subcomms[i].comm != MPI_COMM_NULL)
      MPI_Comm_free(&context->subcomms[i].comm);
}
