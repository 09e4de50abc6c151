/* Between nodes, MPI_Reduce_scatter where MPI has the operation. */
#include "runtime/steps/reduce_scatter.h"

#include "runtime/nodes/stripes.h"
#include "runtime/steps/reduction.h"

static int rt_call_reduce_scatter(const rt_group *group, MPI_Request *request) {
  return RT_CALL_MPI(RT_REDUCE_SCATTER_CALL, request, group->buffers[RT_FROM],
                     group->buffers[RT_TO], group->counts[RT_FROM], group->type, group->operation,
                     group->comm);
}

RT_API int rt_reduce_scatter_method(rt_routing *routing) {
  RT_TRY(rt_route_reduction(routing));
  rt_group *group = rt_group_of_terms(routing, rt_call_reduce_scatter);
  if (!group)
    return RT_ERROR_NO_MEMORY;
  rt_propose_mpi_reduction(routing, group, 1);
  const rt_transfer *transfer = routing->task->phases[0];
  rt_link *own = transfer->local.count > 0 ? transfer->local.items[0] : NULL;
  group->misfit |= transfer->remote[RT_TO].count != (own ? group->size - 1 : 0);
  group->staged[RT_FROM] = true;
  group->links[RT_TO].count = 1;
  group->links[RT_FROM].items[group->member] = group->links[RT_TO].items[0] = own;
  routing->task->detour = rt_combine_in_nodes;
  routing->task->has_tree = !group->misfit;
  return RT_OK;
}
