/* Between nodes, MPI_Bcast. */
#include "runtime/steps/broadcast.h"

#include "runtime/route/route.h"
#include "runtime/transport/mpi/collective.h"

static int rt_route_broadcast(rt_context *context, rt_task *task) {
  RT_TRY(rt_route_step(context, task, RT_SPREAD));
  RT_TRY(rt_group_with_root(context, task, RT_FROM));
  rt_group *group = task->group;
  const rt_links *sends = &task->phases[0]->remote[RT_FROM];
  group->links[RT_FROM].count = 1;
  /* From 1 MiB, Open MPI may scatter and gather, so that ranks receive some cells twice. */
  group->bounded = true;
  if (sends->count > 0) {
    group->links[RT_FROM].items[0] = sends->items[0];
    group->misfit |= !rt_links_are_alike(sends, sends->items[0]);
  }
  return RT_OK;
}

static int rt_call_broadcast(const rt_task *task) {
  const rt_group *group = task->group;
  rt_side side = group->member == 0 ? RT_FROM : RT_TO;
  return MPI_Bcast(group->buffers[side], group->counts[side][0], group->type, 0, group->comm);
}

RT_API const rt_method *rt_broadcast_method(void) {
  static const rt_method method = {rt_route_broadcast, rt_group_connect};
  return &method;
}

RT_API int rt_broadcast(rt_context *context, int step, const void *from, void *to) {
  return rt_group_run(context, context->tasks[step], rt_call_broadcast, from, to);
}
