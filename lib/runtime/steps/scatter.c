/* Between nodes, MPI_Scatterv. */
#include "runtime/steps/scatter.h"

#include "runtime/route/route.h"
#include "runtime/transport/mpi/collective.h"

static int rt_route_scatter(rt_context *context, rt_task *task) {
  RT_TRY(rt_route_step(context, task, RT_SPREAD));
  return rt_group_with_root(context, task, RT_FROM);
}

static int rt_call_scatter(const rt_task *task) {
  const rt_group *group = task->group;
  return MPI_Scatterv(group->buffers[RT_FROM], group->counts[RT_FROM], group->offsets[RT_FROM],
                      group->type, group->buffers[RT_TO], group->counts[RT_TO][0], group->type, 0,
                      group->comm);
}

RT_API const rt_method *rt_scatter_method(void) {
  static const rt_method method = {rt_route_scatter, rt_group_connect};
  return &method;
}

RT_API int rt_scatter(rt_context *context, int step, const void *from, void *to) {
  return rt_group_run(context, context->tasks[step], rt_call_scatter, from, to);
}
