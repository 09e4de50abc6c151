/* There is no thread: requests move only within these calls. */
#include "runtime/engine/request.h"

#include <sched.h>
#include <string.h>

/* A few microseconds. Yielding costs little if nothing else wants the processor, and ranks of other
 * communicators or a quota may crowd it without the node knowing. */
enum { RT_SPINS_BEFORE_YIELD = 128, RT_YIELDS_PER_PROBE = 16 };

/* The peer may need this processor, or be waiting for one of the caller's own messages. */
static int rt_give_way(const rt_engine *engine, uint64_t idle_rounds) {
  if (idle_rounds < RT_SPINS_BEFORE_YIELD && !engine->node.crowded) {
#if defined(__x86_64__) || defined(__i386__)
    __builtin_ia32_pause();
#endif
    return RT_OK;
  }
  sched_yield();
  int found;
  if (idle_rounds % RT_YIELDS_PER_PROBE != 0)
    return RT_OK;
  return RT_MPI(
      MPI_Iprobe(MPI_ANY_SOURCE, RT_IDLE_TAG, engine->network.comm, &found, MPI_STATUS_IGNORE));
}

static void rt_finish_oldest(rt_request **queue, int status) {
  rt_request *request = *queue;
  *queue = request->next;
  request->engine = NULL;
  request->status = status;
}

/* After a failure, rings and messages are in no known state. */
static int rt_fail_requests(rt_engine *engine, int status) {
  engine->failure = status;
  for (int channel = 0; channel < engine->network.channel_count; channel++)
    while (engine->queues[channel])
      rt_finish_oldest(&engine->queues[channel], status);
  return status;
}

/* Begins the next phase of a channel's oldest request, or finishes that. */
static int rt_next_phase(rt_request **queue) {
  rt_request *request = *queue;
  const rt_task *task = request->task;
  if (++request->phase == 0 && task->kept_bytes > 0 && *request->from != *request->to)
    memcpy(*request->to, *request->from, (size_t)task->kept_bytes);
  if (request->phase == task->phase_count && ++request->round < task->rounds)
    request->phase = 0;
  if (request->phase < task->phase_count) {
    rt_transfer *transfer = task->phases[request->phase];
    void *const *memories[] = {[RT_SOURCE] = (void *const *)request->from,
                               [RT_RESULT] = request->to,
                               [RT_RELAY] = &transfer->channel->relay};
    return rt_transfer_begin(transfer, (const void *const *)memories[transfer->memories[RT_FROM]],
                             memories[transfer->memories[RT_TO]], request->mode, request->round);
  }
  rt_edges_clear(&task->edges, *request->to);
  rt_finish_oldest(queue, RT_OK);
  return RT_OK;
}

static int rt_advance_channel(rt_request **queue, bool may_wait, bool *moved) {
  const rt_request *request = *queue;
  if (request->phase >= 0) {
    rt_transfer *transfer = request->task->phases[request->phase];
    transfer->released = request->phase == 0 ? request->released : (rt_released){0};
    RT_TRY(rt_transfer_advance(transfer, may_wait, moved));
    if (!rt_transfer_end(transfer))
      return RT_OK;
  }
  *moved = true;
  return rt_next_phase(queue);
}

/* MPI may be left to wait only if one channel is busy. */
static int rt_advance_engine(rt_engine *engine, bool may_wait, bool *moved) {
  int busy = 0, status = RT_OK;
  for (int channel = 0; channel < engine->network.channel_count; channel++)
    busy += engine->queues[channel] != NULL;
  *moved = false;
  for (int channel = 0; channel < engine->network.channel_count && status == RT_OK; channel++)
    if (engine->queues[channel])
      status = rt_advance_channel(&engine->queues[channel], may_wait && busy == 1, moved);
  return status == RT_OK ? RT_OK : rt_fail_requests(engine, status);
}

RT_API int rt_engine_progress(rt_engine *engine) {
  for (bool moved = true; moved;)
    RT_TRY(rt_advance_engine(engine, false, &moved));
  return engine->failure;
}

static bool rt_is_held_back(const rt_request *request) {
  return request->mode == RT_DETACHED && request->task->phases[0]->is_held_back;
}

/* Moves what can move, and gives way if nothing has. `idle_rounds` starts at 0. */
static int rt_drive_once(rt_engine *engine, bool may_wait, uint64_t *idle_rounds) {
  bool moved;
  double start = rt_wait_begins(&engine->network, true), waited = engine->network.waited;
  RT_TRY(rt_advance_engine(engine, may_wait, &moved));
  *idle_rounds = moved ? 0 : *idle_rounds + 1;
  if (moved)
    return RT_OK;
  if (rt_give_way(engine, *idle_rounds) != RT_OK)
    return rt_fail_requests(engine, RT_ERROR_MPI);
  engine->network.waited = waited;
  rt_wait_ends(&engine->network, start);
  return RT_OK;
}

/* Until all that can move has, and the request is no longer held back. */
static int rt_detach(const rt_request *request) {
  rt_engine *engine = request->engine;
  RT_TRY(rt_engine_progress(engine));
  for (uint64_t idle_rounds = 0; request->engine && rt_is_held_back(request);) {
    RT_TRY(rt_drive_once(engine, false, &idle_rounds));
    RT_TRY(idle_rounds == 0 ? rt_engine_progress(engine) : RT_OK);
  }
  return request->status;
}

RT_API int rt_start(rt_engine *engine, const rt_task *task, const void *const *from,
                    void *const *to, rt_mode mode, rt_request *request) {
  *request = (rt_request){.status = engine->failure};
  RT_TRY(engine->failure);
  rt_request **end = &engine->queues[task->channel];
  if (mode == RT_DETACHED && (*end || task->phase_count != 1 || !engine->network.detaches))
    mode = RT_STARTED;
  *request =
      (rt_request){engine, RT_OK, task, from, to, mode, {.end = mode == RT_HELD}, -1, 0, NULL};
  while (*end)
    end = &(*end)->next;
  *end = request;
  return mode == RT_BLOCKING ? RT_OK : rt_detach(request);
}

RT_API int rt_test(rt_request *request, bool *finished) {
  if (request->engine)
    rt_engine_progress(request->engine);
  /* The caller may do nothing but test. */
  if (request->engine && request->engine->node.crowded)
    sched_yield();
  *finished = !request->engine;
  return request->status;
}

RT_API int rt_wait(rt_request *request) {
  for (uint64_t idle_rounds = 0; request->engine;)
    RT_TRY(rt_drive_once(request->engine, true, &idle_rounds));
  return request->status;
}

static bool rt_have_delivered(const rt_links *links, int64_t first, int64_t end) {
  for (int i = 0; i < links->count; i++)
    if (links->items[i]->done < rt_link_cells_for(links->items[i], RT_TO, first, end))
      return false;
  return true;
}

RT_API int rt_wait_for_bytes(rt_request *request, int64_t first, int64_t end) {
  for (uint64_t idle_rounds = 0; request->engine;) {
    const rt_transfer *transfer = request->task->phases[0];
    if (request->phase == 0 && request->task->phase_count == 1 &&
        rt_have_delivered(&transfer->local, first, end) &&
        rt_have_delivered(&transfer->remote[RT_TO], first, end))
      break;
    RT_TRY(rt_drive_once(request->engine, false, &idle_rounds));
  }
  return request->status;
}

RT_API bool rt_engine_is_busy(const rt_engine *engine) {
  for (int channel = 0; channel < engine->network.channel_count; channel++)
    if (engine->queues[channel])
      return true;
  return false;
}

RT_API int rt_engine_drain(rt_engine *engine) {
  for (int channel = 0; channel < engine->network.channel_count; channel++)
    while (engine->queues[channel])
      rt_wait(engine->queues[channel]);
  return engine->failure;
}

RT_API int rt_task_run(rt_engine *engine, const rt_task *task, const void *const *from,
                       void *const *to) {
  rt_request request;
  RT_TRY(rt_start(engine, task, from, to, RT_BLOCKING, &request));
  /* NOLINTNEXTLINE(clang-analyzer-core.StackAddressEscape): the wait takes it off its queue. */
  return rt_wait(&request);
}
