/* What moves tasks between the ranks of a communicator: one duplicate of it, rings to the other
 * ranks of the node, and staging for messages. One thread may use an engine at a time.
 *
 * Set-up alternates local stages, which may fail on one rank, with collective stages, which
 * allocate nothing. The ranks agree on the outcome in between, so none hangs. A `status` below is
 * the caller's own outcome so far, and each collective call gives all ranks the same result. */
#ifndef RT_ENGINE_H
#define RT_ENGINE_H

#include "runtime/engine/task.h"
#include "runtime/transport/shm/node.h"

typedef struct {
  int channel_count; /* At most RT_MOST_CHANNELS. 0 if no task will be connected. */
  int buffer_count;  /* For rt_engine_share_buffer. */
  bool detaches;     /* Reserves what RT_DETACHED needs. */
  /* Makes rings for any task at the first rt_engine_connect, which may then be called again and
   * again. Such an engine does not detach. */
  bool serves_any;
} rt_engine_options;

typedef struct rt_request rt_request;

typedef struct {
  rt_network network;
  rt_node node;
  rt_pool pool;
  bool serves_any, is_connected;
  /* The most for rings and staging together. A rank may lower it before the first connect. */
  int64_t staging_budget;
  rt_request *queues[RT_MOST_CHANNELS]; /* Each channel runs its oldest request. */
  int failure;                          /* Of a run. Every later one fails with it. */
} rt_engine;

/* Collective. The engine must not move while it is open. After a failure it is closed. */
RT_API int rt_engine_open(rt_engine *engine, MPI_Comm comm, int status, rt_engine_options options);
/* Collective, with no request in flight. Accepts a closed engine, but not a zeroed one. */
RT_API void rt_engine_close(rt_engine *engine);
/* Collective: the highest of the ranks' statuses. */
RT_API int rt_engine_agree(const rt_engine *engine, int status);

/* Collective: gives each link of a list of tasks to a transport. Every rank has the same list. What
 * the transports keep for the tasks goes in the pool. Call rt_tasks_free in any case. */
RT_API int rt_engine_connect(rt_engine *engine, rt_pool *pool, rt_task *tasks, int status);
/* Local, once the task that keeps room for it is connected. It must propose no collective. */
RT_API int rt_engine_connect_late(rt_engine *engine, rt_late_task *late);
/* Collective, once connected: memory that the node's other ranks read in place when a task's source
 * lies in it. The engine owns it. NULL on every rank if one cannot have it. */
RT_API void *rt_engine_share_buffer(rt_engine *engine, int index, int64_t bytes);
/* What this rank holds in rings, staging and the engine's own tables. */
RT_API int64_t rt_engine_bytes(const rt_engine *engine);

#endif
