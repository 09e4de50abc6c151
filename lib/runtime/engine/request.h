/* Runs of tasks. The ranks that exchange cells must start the tasks of a channel in one order, and
 * may wait in any: every call here moves all of the engine's requests. If a task is a collective of
 * MPI's, all its ranks run it or all start it. */
#ifndef RT_REQUEST_H
#define RT_REQUEST_H

#include "runtime/engine/engine.h"

/* The caller's, who keeps it in place while it is in flight. A zeroed one has finished. */
struct rt_request {
  rt_engine *engine; /* NULL once it has finished. */
  int status;        /* Then. */
  const rt_task *task;
  const void *const *from;
  void *const *to;
  rt_mode mode;
  rt_released released; /* Of a held one: its owner adds to this. */
  int phase;            /* -1 while it waits for its channel. */
  int64_t round;
  rt_request *next;
};

/* `from` and `to` have a tile for each array, and must last until the request has finished.
 * RT_DETACHED acts as RT_STARTED unless the engine detaches, the task has one phase, and no request
 * is in flight on its channel. */
RT_API int rt_start(rt_engine *engine, const rt_task *task, const void *const *from,
                    void *const *to, rt_mode mode, rt_request *request);
/* Moves all that can move without waiting. */
RT_API int rt_engine_progress(rt_engine *engine);
RT_API int rt_test(rt_request *request, bool *finished);
RT_API int rt_wait(rt_request *request);
/* Until these bytes of its result are there. Its task must be in bands. */
RT_API int rt_wait_for_bytes(rt_request *request, int64_t first, int64_t end);
RT_API bool rt_engine_is_busy(const rt_engine *engine);
/* Waits for every request. */
RT_API int rt_engine_drain(rt_engine *engine);
/* Starts and waits. */
RT_API int rt_task_run(rt_engine *engine, const rt_task *task, const void *const *from,
                       void *const *to);

#endif
