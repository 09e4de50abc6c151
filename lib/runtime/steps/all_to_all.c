/* Between nodes, MPI_Alltoallv. Unlike MPI_Alltoall, it leaves out the share that a rank keeps,
 * and no implementation forwards cells through other ranks. Shares that may go as datatypes
 * take MPI_Alltoallw. */
#include "runtime/steps/all_to_all.h"

#include "runtime/nodes/fetch.h"
#include "runtime/steps/group.h"
#include "runtime/transport/mpi/link_types.h"

static int rt_call_all_to_all(const rt_group *group, MPI_Request *request) {
  if (group->typed)
    return RT_CALL_MPI(RT_TYPED_ALL_TO_ALL_CALL, request, group->buffers[RT_FROM],
                       group->counts[RT_FROM], group->offsets[RT_FROM], group->types[RT_FROM],
                       group->buffers[RT_TO], group->counts[RT_TO], group->offsets[RT_TO],
                       group->types[RT_TO], group->comm);
  return RT_CALL_MPI(RT_ALL_TO_ALL_CALL, request, group->buffers[RT_FROM], group->counts[RT_FROM],
                     group->offsets[RT_FROM], group->type, group->buffers[RT_TO],
                     group->counts[RT_TO], group->offsets[RT_TO], group->type, group->comm);
}

RT_API int rt_all_to_all_method(rt_routing *routing) {
  RT_TRY(rt_route_over_nodes(routing, RT_ALIGNED));
  rt_group *group = rt_group_of_peers(routing, rt_call_all_to_all);
  if (!group)
    return RT_ERROR_NO_MEMORY;
  group->misfit |= group->size == 2; /* A pair has nothing to gain from a collective. */
  for (rt_side side = RT_FROM; side <= RT_TO; side++)
    for (int i = 0; i < routing->task->phases[0]->remote[side].count; i++)
      if (routing->order ||
          !rt_link_suits_types(routing->network, routing->task->phases[0]->remote[side].items[i]))
        return RT_OK;
  for (rt_side side = RT_FROM; side <= RT_TO; side++) {
    group->types[side] = RT_NEW(routing->pool, MPI_Datatype, group->size);
    if (!group->types[side])
      return RT_ERROR_NO_MEMORY;
  }
  group->typed = true;
  return RT_OK;
}
