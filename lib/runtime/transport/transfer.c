/* One loop moves a chunk of every link in turn, so each part of a tile is read from memory once
 * for all its destinations, and nothing blocks while anything else could move. */
#include "runtime/transport/transfer.h"

#include <sched.h>

#include "runtime/transport/mpi/messages.h"
#include "runtime/transport/shm/ring_links.h"

enum { RT_SPINS_BEFORE_YIELD = 2048, RT_YIELDS_PER_PROBE = 16 };

/* Whether any link could still set the pace. One that its receiver reads directly cannot. */
static bool rt_has_pacemaker(const rt_transfer *transfer) {
  for (rt_side side = RT_FROM; side <= RT_TO; side++)
    for (int i = 0; i < transfer->remote[side].count; i++)
      if (!transfer->remote[side].items[i]->lent)
        return true;
  return false;
}

/* The peer may need this core, or be waiting for one of the caller's own messages. */
static int rt_wait_for_rings(const rt_context *context, uint64_t waits) {
  if (waits < RT_SPINS_BEFORE_YIELD && !context->node.crowded) {
#if defined(__x86_64__) || defined(__i386__)
    __builtin_ia32_pause();
#endif
    return RT_OK;
  }
  sched_yield();
  int found;
  if (waits % RT_YIELDS_PER_PROBE != 0)
    return RT_OK;
  return RT_MPI(MPI_Iprobe(MPI_ANY_SOURCE, 0, context->comm, &found, MPI_STATUS_IGNORE));
}

RT_API int rt_transfer_run(rt_context *context, rt_transfer *transfer, const void *from, void *to) {
  rt_messages messages;
  rt_transfer_begin(transfer, from, to);
  rt_messages_begin(&messages, context, transfer);
  int open_rings = transfer->ring_count;
  for (uint64_t waits = 0; open_rings > 0 || messages.busy > 0;) {
    bool moved = false;
    if (messages.busy > 0) {
      RT_TRY(rt_messages_advance(&messages, RT_TO, &moved));
      RT_TRY(rt_messages_advance(&messages, RT_FROM, &moved));
    }
    if (open_rings > 0)
      open_rings -= rt_advance_rings(&context->node, transfer, RT_FROM, &moved);
    moved |= rt_transfer_keep_pace(transfer);
    if (open_rings > 0)
      open_rings -= rt_advance_rings(&context->node, transfer, RT_TO, &moved);
    if (messages.busy > 0 && (open_rings > 0 || !moved))
      RT_TRY(rt_messages_poll(&messages, open_rings == 0));
    if (moved)
      waits = 0;
    else if (transfer->pace < 1 && !rt_has_pacemaker(transfer))
      transfer->pace = 1;
    else if (open_rings > 0)
      RT_TRY(rt_wait_for_rings(context, ++waits));
  }
  transfer->pace = 1;
  rt_transfer_keep_pace(transfer);
  rt_transfer_end(transfer);
  return transfer->status;
}

RT_API int rt_task_run(rt_context *context, const rt_task *task, const void *from, void *to) {
  for (int phase = 0; phase < task->phase_count; phase++)
    RT_TRY(rt_transfer_run(context, task->phases[phase], phase == 0 ? from : to, to));
  rt_edges_clear(&task->edges, to);
  return RT_OK;
}
