/* Every rank has the same list of tasks, so the engine's collective stage can walk it. */
#include "runtime/program/tasks.h"

#include "runtime/route/route.h"
#include "support/checked.h"

/* The first step of each task, listed by source layout. */
typedef struct rt_first_step {
  int step;
  struct rt_first_step *next;
} rt_first_step;

RT_API int rt_count_channels(const rt_program *program) {
  int count = 0;
  for (int i = 0; i < program->step_count; i++)
    count = (int)rd_max(count, program->steps[i].channel + 1);
  return count;
}

static const rt_task *rt_find_task(const rt_context *context, const rt_first_step *first,
                                   const rt_step *step) {
  for (; first; first = first->next) {
    const rt_step *other = &context->program->steps[first->step];
    if (other->method == step->method && other->to == step->to && other->element == step->element &&
        other->order == step->order && other->channel == step->channel &&
        other->pieces == step->pieces && !context->steps[first->step].task->late)
      return context->steps[first->step].task;
  }
  return NULL;
}

static int rt_route_task(rt_context *context, const rt_step *step, const int *nodes,
                         rt_task *task) {
  rt_routing routing = {.pool = &context->pool,
                        .scratch = &context->scratch,
                        .rank = context->rank,
                        .network = &context->engine.network,
                        .from = &context->layouts[step->from],
                        .to = &context->layouts[step->to],
                        .order = step->order,
                        .nodes = nodes,
                        .task = task};
  int status = step->method(&routing);
  rt_pool_release(&context->scratch);
  bool trickles =
      task->in_bands || (task->channel > 0 && context->program->overlaps_only_between_nodes);
  for (int i = 0; status == RT_OK && trickles && i < task->phase_count; i++) {
    task->phases[i]->proposal = NULL;
    task->phases[i]->trickles = true;
  }
  if (status == RT_OK && task->in_bands && step->pieces == RT_IN_BOXES) {
    task->own = task->phases[0]->local;
    task->phases[0]->local.count = 0;
  }
  return status;
}

static void rt_move_steps(void *data) {
  const double interval = 20e-6;
  rt_context *context = data;
  if (!rt_engine_is_busy(&context->engine) || MPI_Wtime() < context->next_progress)
    return;
  rt_progress(context); /* The engine keeps a failure for the next wait. */
  context->next_progress = MPI_Wtime() + interval;
}

RT_API const rt_pause *rt_pause_of(const rt_context *context) {
  return context->pause.call ? &context->pause : NULL;
}

RT_API int rt_tasks_route(rt_context *context, const int *nodes) {
  rt_network *network = &context->engine.network;
  if (context->program->overlaps_only_between_nodes && context->engine.node.size == network->size)
    network->channel_count = 1;
  if (network->channel_count > 1)
    context->pause = (rt_pause){rt_move_steps, context};
  const rt_program *program = context->program;
  rt_first_step **by_source = RT_NEW(&context->pool, rt_first_step *, program->layout_count);
  rt_task **end = &context->tasks;
  context->steps = RT_NEW(&context->pool, rt_step_state, program->step_count);
  if (!by_source || !context->steps)
    return RT_ERROR_NO_MEMORY;
  for (int i = 0; i < program->step_count; i++) {
    const rt_step *step = &program->steps[i];
    rt_step_state *state = &context->steps[i];
    int channel = context->pause.call ? step->channel : 0;
    state->flight = channel > 0 ? RT_NEW(&context->pool, rt_flight, 1) : NULL;
    if (channel > 0 && !state->flight)
      return RT_ERROR_NO_MEMORY;
    state->task = rt_find_task(context, by_source[step->from], step);
    if (state->task)
      continue;
    rt_first_step *first = RT_NEW(&context->pool, rt_first_step, 1);
    state->task = *end = rt_task_create(&context->pool, step->element, channel);
    if (!first || !*end)
      return RT_ERROR_NO_MEMORY;
    *first = (rt_first_step){i, by_source[step->from]};
    by_source[step->from] = first;
    (*end)->in_bands = step->pieces != RT_WHOLE && channel > 0;
    RT_TRY(rt_route_task(context, step, nodes, *end));
    end = &(*end)->next;
  }
  return RT_OK;
}

RT_API int rt_run_step(rt_context *context, int step, const void *from, void *to) {
  return rt_task_run(&context->engine, context->steps[step].task, &from, &to);
}

RT_API int rt_start_step(rt_context *context, int step, const void *from, void *to) {
  rt_flight *flight = context->steps[step].flight;
  if (!flight)
    return rt_run_step(context, step, from, to);
  RT_TRY(rt_wait(&flight->request));
  flight->from = from;
  flight->to = to;
  if (context->steps[step].task->in_bands)
    rt_edges_clear(&context->steps[step].task->edges, to);
  return rt_start(&context->engine, context->steps[step].task, &flight->from, &flight->to,
                  RT_STARTED, &flight->request);
}

RT_API int rt_test_step(rt_context *context, int step, bool *finished) {
  rt_flight *flight = context->steps[step].flight;
  *finished = true;
  return flight ? rt_test(&flight->request, finished) : RT_OK;
}

RT_API int rt_wait_step(rt_context *context, int step) {
  rt_flight *flight = context->steps[step].flight;
  return flight ? rt_wait(&flight->request) : context->engine.failure;
}

RT_API int rt_progress(rt_context *context) {
  return rt_engine_progress(&context->engine);
}
