/* Between nodes, MPI_Bcast. */
#include "runtime/steps/broadcast.h"

#include "runtime/steps/group.h"

static int rt_call_broadcast(const rt_group *group, MPI_Request *request) {
  rt_side side = group->member == 0 ? RT_FROM : RT_TO;
  return RT_CALL_MPI(RT_BROADCAST_CALL, request, group->buffers[side], group->counts[side][0],
                     group->type, 0, group->comm);
}

RT_API int rt_broadcast_method(rt_routing *routing) {
  RT_TRY(rt_route_step(routing, RT_SPREAD));
  rt_group *group = rt_group_with_root(routing, rt_call_broadcast, RT_FROM);
  if (!group)
    return RT_ERROR_NO_MEMORY;
  const rt_links *sends = &routing->task->phases[0]->remote[RT_FROM];
  group->links[RT_FROM].count = 1;
  /* From 1 MiB, Open MPI may scatter and gather, so that ranks receive some cells twice. */
  group->bounded = true;
  if (sends->count > 0) {
    group->links[RT_FROM].items[0] = sends->items[0];
    group->misfit |= !rt_links_are_alike(sends, sends->items[0]);
  }
  return RT_OK;
}
