/* Between nodes, MPI_Reduce where MPI has the operation. */
#include "runtime/steps/reduce.h"

#include "runtime/nodes/stripes.h"
#include "runtime/steps/reduction.h"

static int rt_call_reduce(const rt_group *group, MPI_Request *request) {
  return RT_CALL_MPI(RT_REDUCE_CALL, request, group->buffers[RT_FROM], group->buffers[RT_TO],
                     group->counts[RT_FROM][0], group->type, group->operation, 0, group->comm);
}

RT_API int rt_reduce_method(rt_routing *routing) {
  RT_TRY(rt_route_reduction(routing));
  rt_group *group = rt_group_with_root(routing, rt_call_reduce, RT_TO);
  if (!group)
    return RT_ERROR_NO_MEMORY;
  rt_propose_mpi_reduction(routing, group, 1);
  group->links[RT_TO].count = 1;
  const rt_links *local = &routing->task->phases[0]->local;
  if (group->leader != routing->rank) {
    group->misfit |= local->count > 0;
  } else if (local->count > 0 && group->size == rd_digits_product(&routing->sides[RT_FROM].term)) {
    group->links[RT_FROM].items[0] = group->links[RT_TO].items[0] = local->items[0];
  } else {
    group->misfit = true;
  }
  routing->task->detour = rt_combine_in_nodes;
  routing->task->has_tree = !group->misfit;
  return RT_OK;
}
