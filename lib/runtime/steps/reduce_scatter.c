/* Between nodes, MPI_Reduce_scatter where MPI has the operation. */
#include "runtime/steps/reduce_scatter.h"

#include "runtime/steps/reduction.h"

static int rt_route_reduce_scatter(rt_context *context, rt_task *task) {
  RT_TRY(rt_route_reduction(context, task));
  RT_TRY(rt_group_of_terms(context, task));
  rt_propose_mpi_reduction(task, 1);
  rt_group *group = task->group;
  const rt_transfer *transfer = task->phases[0];
  rt_link *own = transfer->local.count > 0 ? transfer->local.items[0] : NULL;
  group->misfit |= transfer->remote[RT_TO].count != (own ? group->size - 1 : 0);
  group->staged[RT_FROM] = true;
  group->links[RT_TO].count = 1;
  group->links[RT_FROM].items[group->member] = group->links[RT_TO].items[0] = own;
  return RT_OK;
}

static int rt_call_reduce_scatter(const rt_task *task) {
  const rt_group *group = task->group;
  return MPI_Reduce_scatter(group->buffers[RT_FROM], group->buffers[RT_TO], group->counts[RT_FROM],
                            group->type, group->operation, group->comm);
}

RT_API const rt_method *rt_reduce_scatter_method(void) {
  static const rt_method method = {rt_route_reduce_scatter, rt_group_connect};
  return &method;
}

RT_API int rt_reduce_scatter(rt_context *context, int step, const void *from, void *to) {
  return rt_group_run(context, context->tasks[step], rt_call_reduce_scatter, from, to);
}
