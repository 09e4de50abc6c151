/* Between nodes, MPI_Reduce where MPI has the operation. */
#include "runtime/steps/reduce.h"

#include "runtime/steps/reduction.h"

static int rt_route_reduce(rt_context *context, rt_task *task) {
  RT_TRY(rt_route_reduction(context, task));
  RT_TRY(rt_group_with_root(context, task, RT_TO));
  rt_group *group = task->group;
  rt_propose_mpi_reduction(task, 1);
  group->links[RT_TO].count = 1;
  const rt_links *local = &task->phases[0]->local;
  if (group->leader != context->rank) {
    group->misfit |= local->count > 0;
  } else if (local->count > 0 && group->size == task->sides[RT_FROM].term.range) {
    group->links[RT_FROM].items[0] = group->links[RT_TO].items[0] = local->items[0];
  } else {
    group->misfit = true;
  }
  return RT_OK;
}

static int rt_call_reduce(const rt_task *task) {
  const rt_group *group = task->group;
  return MPI_Reduce(group->buffers[RT_FROM], group->buffers[RT_TO], group->counts[RT_FROM][0],
                    group->type, group->operation, 0, group->comm);
}

RT_API const rt_method *rt_reduce_method(void) {
  static const rt_method method = {rt_route_reduce, rt_group_connect};
  return &method;
}

RT_API int rt_reduce(rt_context *context, int step, const void *from, void *to) {
  return rt_group_run(context, context->tasks[step], rt_call_reduce, from, to);
}
