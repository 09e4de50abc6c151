/* Between nodes, MPI_Allgather. Uneven tiles go by exchange, because Open MPI may run
 * MPI_Allgatherv as a gather and a broadcast, which sends ranks their own cells. */
#include "runtime/steps/all_gather.h"

#include "runtime/nodes/fetch.h"
#include "runtime/steps/group.h"

static void rt_check_shares(rt_group *group, const rt_link *own) {
  int64_t bytes = own->region.cells * own->region.element_size, offset;
  for (int member = 0; member < group->size; member++) {
    const rt_link *link = group->links[RT_TO].items[member];
    if (!link || link->region.cells != own->region.cells)
      group->misfit = true;
    else if (!rt_link_is_dense(link, RT_TO, &offset) || offset != member * bytes)
      group->staged[RT_TO] = true;
  }
}

static int rt_call_all_gather(const rt_group *group, MPI_Request *request) {
  int count = group->counts[RT_FROM][0];
  return RT_CALL_MPI(RT_ALL_GATHER_CALL, request, group->buffers[RT_FROM], count, group->type,
                     group->buffers[RT_TO], count, group->type, group->comm);
}

RT_API int rt_all_gather_method(rt_routing *routing) {
  RT_TRY(rt_route_over_nodes(routing, RT_ALIGNED));
  rt_group *group = rt_group_of_peers(routing, rt_call_all_gather);
  if (!group)
    return RT_ERROR_NO_MEMORY;
  const rt_transfer *transfer = routing->task->phases[0];
  const rt_links *sends = &transfer->remote[RT_FROM];
  rt_link *own = transfer->local.count > 0 ? transfer->local.items[0] : NULL;
  /* A pair just swaps its tiles, and copies its own while they travel. */
  group->misfit = group->size == 2 || !own || sends->count != group->size - 1 ||
                  !rt_links_are_alike(sends, own);
  group->carries_local = group->gapless = true;
  group->links[RT_FROM].count = 1;
  group->links[RT_FROM].items[0] = group->links[RT_TO].items[group->member] = own;
  if (own)
    rt_check_shares(group, own);
  routing->task->has_tree = !group->misfit;
  return RT_OK;
}
