/* Every rank has the same list of tasks, so the engine's collective stage can walk it. */
#include "runtime/program/tasks.h"

#include "runtime/route/route.h"
#include "support/checked.h"

enum { RT_STAGING_PER_RELAY = 4 };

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

/* A stencil finds its interior by the direct links. */
static const int *rt_nodes_for(const rt_step *step, const int *nodes) {
  return step->pieces == RT_IN_BOXES ? NULL : nodes;
}

/* Calls a method or a detour. */
static int rt_route_task(rt_context *context, const rt_step *step, const int *nodes, rt_task *task,
                         rt_method *method) {
  const rt_engine *engine = &context->engine;
  rt_routing routing = {.pool = &context->pool,
                        .scratch = &context->scratch,
                        .rank = context->rank,
                        .network = &engine->network,
                        .from = &context->layouts[step->from],
                        .to = &context->layouts[step->to],
                        .order = step->order,
                        .nodes = nodes,
                        .relay_limit = engine->staging_budget / RT_STAGING_PER_RELAY /
                                       engine->network.channel_count,
                        .task = task};
  int status = method(&routing);
  rt_pool_release(&context->scratch);
  return status;
}

static void rt_prepare_overlap(const rt_context *context, const rt_step *step, rt_task *task) {
  bool trickles =
      task->in_bands || (task->channel > 0 && context->program->overlaps_only_between_nodes);
  for (int i = 0; trickles && i < task->phase_count; i++) {
    task->phases[i]->proposal = NULL;
    task->phases[i]->trickles = true;
  }
  if (task->in_bands && step->pieces == RT_IN_BOXES) {
    task->own = task->phases[0]->local;
    task->phases[0]->local.count = 0;
  }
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
    RT_TRY(rt_route_task(context, step, rt_nodes_for(step, nodes), *end, step->method));
    end = &(*end)->next;
  }
  return RT_OK;
}

/* The relays come out of the staging. */
static int rt_make_relays(rt_context *context) {
  rt_engine *engine = &context->engine;
  for (int channel = 0; channel < engine->network.channel_count; channel++) {
    int64_t bytes = 0;
    for (const rt_task *task = context->tasks; task; task = task->next)
      bytes = task->channel == channel ? rd_max(bytes, task->relay_bytes) : bytes;
    void **relay = &engine->network.channels[channel].relay;
    *relay = bytes > 0 ? rt_allocate(context, bytes, 1) : NULL;
    if (bytes > 0 && !*relay)
      return RT_ERROR_NO_MEMORY;
    engine->staging_budget -= bytes;
  }
  return RT_OK;
}

RT_API int rt_tasks_settle(rt_context *context, const int *nodes, int status) {
  RT_TRY(nodes ? rt_agree(context, status) : status);
  rt_task *task = context->tasks;
  for (int i = 0; task; i++) {
    const rt_step *step = &context->program->steps[i];
    if (context->steps[i].task != task)
      continue;
    if (rt_nodes_for(step, nodes) && task->detour)
      RT_TRY(rt_route_task(context, step, nodes, task, task->detour));
    rt_prepare_overlap(context, step, task);
    task = task->next;
  }
  return rt_make_relays(context);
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
