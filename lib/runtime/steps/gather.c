/* Between nodes, MPI_Gatherv. */
#include "runtime/steps/gather.h"

#include "runtime/route/route.h"
#include "runtime/transport/mpi/collective.h"

static int rt_route_gather(rt_context *context, rt_task *task) {
  RT_TRY(rt_route_step(context, task, RT_ALIGNED));
  return rt_group_with_root(context, task, RT_TO);
}

static int rt_call_gather(const rt_task *task) {
  const rt_group *group = task->group;
  return MPI_Gatherv(group->buffers[RT_FROM], group->counts[RT_FROM][0], group->type,
                     group->buffers[RT_TO], group->counts[RT_TO], group->offsets[RT_TO],
                     group->type, 0, group->comm);
}

RT_API const rt_method *rt_gather_method(void) {
  static const rt_method method = {rt_route_gather, rt_group_connect};
  return &method;
}

RT_API int rt_gather(rt_context *context, int step, const void *from, void *to) {
  return rt_group_run(context, context->tasks[step], rt_call_gather, from, to);
}
