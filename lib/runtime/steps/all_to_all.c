/* Between nodes, MPI_Alltoallv. Unlike MPI_Alltoall, it leaves out the share that a rank keeps,
 * and no implementation forwards cells through other ranks. Shares that may go as datatypes
 * take MPI_Alltoallw. */
#include "runtime/steps/all_to_all.h"

#include "runtime/route/route.h"
#include "runtime/transport/mpi/collective.h"
#include "runtime/transport/mpi/link_types.h"

static int rt_route_all_to_all(rt_context *context, rt_task *task) {
  RT_TRY(rt_route_step(context, task, RT_ALIGNED));
  RT_TRY(rt_group_of_peers(context, task));
  for (rt_side side = RT_FROM; side <= RT_TO; side++)
    for (int i = 0; i < task->phases[0]->remote[side].count; i++)
      if (!rt_link_suits_types(context, task, task->phases[0]->remote[side].items[i]))
        return RT_OK;
  for (rt_side side = RT_FROM; side <= RT_TO; side++) {
    task->group->types[side] = RT_NEW(&context->pool, MPI_Datatype, task->group->size);
    if (!task->group->types[side])
      return RT_ERROR_NO_MEMORY;
  }
  task->group->typed = true;
  return RT_OK;
}

static int rt_call_all_to_all(const rt_task *task) {
  const rt_group *group = task->group;
  if (group->typed)
    return MPI_Alltoallw(group->buffers[RT_FROM], group->counts[RT_FROM], group->offsets[RT_FROM],
                         group->types[RT_FROM], group->buffers[RT_TO], group->counts[RT_TO],
                         group->offsets[RT_TO], group->types[RT_TO], group->comm);
  return MPI_Alltoallv(group->buffers[RT_FROM], group->counts[RT_FROM], group->offsets[RT_FROM],
                       group->type, group->buffers[RT_TO], group->counts[RT_TO],
                       group->offsets[RT_TO], group->type, group->comm);
}

RT_API const rt_method *rt_all_to_all_method(void) {
  static const rt_method method = {rt_route_all_to_all, rt_group_connect};
  return &method;
}

RT_API int rt_all_to_all(rt_context *context, int step, const void *from, void *to) {
  return rt_group_run(context, context->tasks[step], rt_call_all_to_all, from, to);
}
