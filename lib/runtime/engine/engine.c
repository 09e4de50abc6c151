/* Opens an engine, and deals the links of tasks out to the transports. */
#include "runtime/engine/engine.h"

#include "redist/step.h"
#include "runtime/transport/mpi/eager.h"
#include "runtime/transport/mpi/errors.h"
#include "runtime/transport/mpi/messages.h"
#include "runtime/transport/shm/ring_links.h"
#include "support/checked.h"

static int rt_duplicate(MPI_Comm comm, MPI_Comm *own) {
  int started = 0, ended = 0, is_inter = 0;
  MPI_Initialized(&started);
  MPI_Finalized(&ended);
  if (!started || ended)
    return RT_ERROR_MPI;
  if (comm == MPI_COMM_NULL || MPI_Comm_test_inter(comm, &is_inter) != MPI_SUCCESS || is_inter)
    return RT_ERROR_ARGUMENT;
  MPI_Comm copy;
  MPI_Errhandler handler = rt_errors_return(comm);
  int status = RT_MPI(MPI_Comm_dup(comm, &copy));
  rt_errors_restore(comm, handler);
  RT_TRY(status);
  *own = copy;
  return RT_MPI(MPI_Comm_set_errhandler(copy, MPI_ERRORS_RETURN));
}

RT_API int rt_engine_agree(const rt_engine *engine, int status) {
  int highest;
  RT_TRY(RT_MPI(MPI_Allreduce(&status, &highest, 1, MPI_INT, MPI_MAX, engine->network.comm)));
  return highest > status ? highest : status;
}

/* Agrees on the status and, in the same round, that all ranks will choose the same transports. */
static int rt_agree_on_settings(rt_network *network, int status) {
  if (status == RT_OK)
    status = rt_read_settings(&network->settings);
  int transport = (int)network->settings.transport, ranks = network->settings.ranks_per_node;
  int traces = network->rank == 0 && network->settings.traces;
  int own[6] = {status, transport, -transport, ranks, -ranks, traces}, highest[6];
  RT_TRY(RT_MPI(MPI_Allreduce(own, highest, 6, MPI_INT, MPI_MAX, network->comm)));
  network->settings.traces = highest[5];
  RT_TRY(highest[0] > status ? highest[0] : status);
  return highest[1] == -highest[2] && highest[3] == -highest[4] ? RT_OK : RT_ERROR_ENVIRONMENT;
}

RT_API int rt_engine_open(rt_engine *engine, MPI_Comm comm, int status, rt_engine_options options) {
  *engine = (rt_engine){.network = {.comm = MPI_COMM_NULL,
                                    .detaches = options.detaches && !options.serves_any,
                                    .channel_count = options.channel_count,
                                    .node = &engine->node},
                        .serves_any = options.serves_any,
                        .staging_budget = REDIST_MAX_STAGING_BYTES};
  rt_network *network = &engine->network;
  for (int number = 0; number < RT_MOST_CHANNELS; number++)
    network->channels[number].number = number;
  RT_TRY(rt_duplicate(comm, &network->comm));
  MPI_Comm_rank(network->comm, &network->rank);
  MPI_Comm_size(network->comm, &network->size);
  if (status == RT_OK && options.channel_count > RT_MOST_CHANNELS)
    status = RT_ERROR_ARGUMENT;
  status = rt_agree_on_settings(network, status);
  network->tries_types = true;
  if (status == RT_OK && network->settings.transport == RT_TRANSPORT_AUTO &&
      options.channel_count > 0)
    status = rt_engine_agree(
        engine, rt_node_join(&engine->node, network, &engine->pool, options.buffer_count));
  if (status != RT_OK)
    rt_engine_close(engine);
  return status;
}

RT_API void rt_engine_close(rt_engine *engine) {
  rt_network *network = &engine->network;
  while (network->subcomm_count > 0)
    if (network->subcomms[--network->subcomm_count].comm != MPI_COMM_NULL)
      MPI_Comm_free(&network->subcomms[network->subcomm_count].comm);
  if (network->comm != MPI_COMM_NULL)
    MPI_Comm_free(&network->comm);
  rt_node_leave(&engine->node);
  rt_pool_release(&engine->pool);
}

static int rt_attach_task(rt_engine *engine, rt_task *task) {
  RT_TRY(rt_wire_type_create(task->element, &task->wire));
  for (int phase = 0; phase < task->phase_count; phase++) {
    rt_transfer *transfer = task->phases[phase];
    transfer->network = &engine->network;
    transfer->channel = &engine->network.channels[task->channel];
    transfer->wire = &task->wire;
    rt_transfer_sort(transfer);
    for (rt_side side = RT_FROM; side <= RT_TO; side++)
      for (int i = 0; i < transfer->remote[side].count; i++) {
        rt_link *link = transfer->remote[side].items[i];
        link->is_near = rt_node_ring(&engine->node, 0, 0, link->peer) != NULL;
      }
  }
  return RT_OK;
}

static bool rt_may_send_far_and_much(const rt_engine *engine, const rt_task *tasks) {
  bool may = engine->serves_any;
  for (const rt_task *task = tasks; task; task = task->next)
    for (int phase = 0; phase < task->phase_count; phase++) {
      const rt_links *sends = &task->phases[phase]->remote[RT_FROM];
      for (int i = 0; i < sends->count; i++)
        may |= sends->items[i]->region.cells >
               RT_SMALL_MESSAGE_BYTES / rt_link_cell_bytes(sends->items[i]);
    }
  return may && engine->node.size < engine->network.size && engine->network.size > 1;
}

/* Agrees on the status and the budget. Rings get half of that, if a rank could have any. */
static int rt_agree_on_staging(rt_engine *engine, const rt_task *tasks, int status) {
  rt_network *network = &engine->network;
  int64_t own[4] = {status, -engine->staging_budget, engine->node.size > 1,
                    status == RT_OK && rt_may_send_far_and_much(engine, tasks)},
          highest[4];
  RT_TRY(RT_MPI(MPI_Allreduce(own, highest, 4, MPI_INT64_T, MPI_MAX, network->comm)));
  int64_t budget = rd_min(rd_max(-highest[1], REDIST_MIN_STAGING_BYTES), REDIST_MAX_STAGING_BYTES);
  int64_t limit = budget / (highest[2] ? 4 : 2) / rd_max(1, network->channel_count);
  engine->staging_budget = budget;
  network->staging_limit = limit - limit % RT_CACHE_LINE;
  RT_TRY((int)rd_max(highest[0], status));
  return highest[3] ? rt_probe_eagerness(network) : RT_OK;
}

/* A proposal that stands does the work of all the task's phases. */
static int rt_settle_proposal(const rt_engine *engine, rt_task *task) {
  const rt_network *network = &engine->network;
  rt_transfer *first = task->phase_count > 0 ? task->phases[0] : NULL;
  if (!first || !first->proposal)
    return RT_OK;
  if (engine->node.size == network->size || network->settings.transport == RT_TRANSPORT_DATATYPE ||
      network->detaches || engine->serves_any)
    first->proposal = NULL;
  else
    RT_TRY(first->proposal->transport->agree(first));
  if (first->proposal)
    task->phase_count = 1;
  return RT_OK;
}

/* A late task may have any peer and any size. */
static void rt_keep_room(rt_engine *engine, const rt_task *task) {
  rt_node_request_all_rings(&engine->node);
  for (rt_side side = RT_FROM; side <= RT_TO; side++)
    engine->network.channels[task->channel].needed_bytes[side] = engine->network.staging_limit;
}

/* The collective stage of the first connect. */
static int rt_open_transports(rt_engine *engine, rt_task *tasks, int status) {
  RT_TRY(rt_agree_on_staging(engine, tasks, status));
  for (rt_task *task = tasks; task; task = task->next) {
    RT_TRY(rt_settle_proposal(engine, task));
    for (int phase = 0; phase < task->phase_count; phase++)
      rt_transfer_request_rings(task->phases[phase]);
    if (task->late)
      rt_keep_room(engine, task);
  }
  if (engine->serves_any)
    rt_node_request_all_rings(&engine->node);
  RT_TRY(rt_node_open_rings(&engine->node, engine->network.comm, engine->staging_budget / 2));
  engine->is_connected = true;
  return RT_OK;
}

static int rt_deal_links(rt_pool *pool, rt_transfer *transfer) {
  const rt_transport *transports[] = {transfer->proposal ? transfer->proposal->transport : NULL,
                                      rt_ring_transport(), rt_message_transport()};
  for (size_t i = 0; i < sizeof transports / sizeof(const rt_transport *); i++)
    if (transports[i])
      RT_TRY(transports[i]->take(pool, transfer));
  return RT_OK;
}

/* A buffer that has become too small stays in the pool, as a request may be using it. So an engine
 * that serves any task starts with the largest. */
static int rt_grow_staging(rt_engine *engine, rt_channel *channel, rt_side side) {
  int64_t bytes = rd_max(RT_CACHE_LINE, channel->needed_bytes[side]);
  if (bytes <= channel->staging_bytes[side])
    return RT_OK;
  if (engine->serves_any && bytes > RT_CACHE_LINE)
    bytes = rd_max(bytes, rd_max(engine->network.staging_limit, 2 * channel->staging_bytes[side]));
  char *staging = RT_NEW(&engine->pool, char, bytes);
  if (!staging) {
    channel->needed_bytes[side] = channel->staging_bytes[side];
    return RT_ERROR_NO_MEMORY;
  }
  channel->staging[side] = staging;
  channel->staging_bytes[side] = bytes;
  return RT_OK;
}

static int rt_prepare_transports(rt_engine *engine, rt_pool *pool, rt_task *tasks) {
  for (rt_task *task = tasks; task; task = task->next) {
    if (engine->serves_any)
      RT_TRY(rt_settle_proposal(engine, task));
    for (int phase = 0; phase < task->phase_count; phase++)
      RT_TRY(rt_deal_links(pool, task->phases[phase]));
  }
  for (int number = 0; number < engine->network.channel_count; number++)
    for (rt_side side = RT_FROM; side <= RT_TO; side++)
      RT_TRY(rt_grow_staging(engine, &engine->network.channels[number], side));
  return RT_OK;
}

RT_API int rt_engine_connect(rt_engine *engine, rt_pool *pool, rt_task *tasks, int status) {
  for (rt_task *task = tasks; task && status == RT_OK; task = task->next)
    status = rt_attach_task(engine, task);
  if (!engine->is_connected)
    status = rt_open_transports(engine, tasks, status);
  return rt_engine_agree(engine,
                         status == RT_OK ? rt_prepare_transports(engine, pool, tasks) : status);
}

RT_API int rt_engine_connect_late(rt_engine *engine, rt_late_task *late) {
  RT_TRY(rt_attach_task(engine, late->task));
  /* It may run only once, which would not pay for making datatypes. */
  bool tries_types = engine->network.tries_types;
  engine->network.tries_types = false;
  int status = rt_prepare_transports(engine, &late->pool, late->task);
  engine->network.tries_types = tries_types;
  return status;
}

RT_API void *rt_engine_share_buffer(rt_engine *engine, int index, int64_t bytes) {
  return rt_node_share_buffer(&engine->node, engine->network.comm, index, bytes);
}

RT_API int64_t rt_engine_bytes(const rt_engine *engine) {
  return engine->pool.bytes + engine->node.ring_bytes;
}
