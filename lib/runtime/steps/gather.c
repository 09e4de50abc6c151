/* Between nodes, MPI_Gatherv. */
#include "runtime/steps/gather.h"

#include "runtime/nodes/fetch.h"
#include "runtime/steps/group.h"

static int rt_call_gather(const rt_group *group, MPI_Request *request) {
  return RT_CALL_MPI(RT_GATHER_CALL, request, group->buffers[RT_FROM], group->counts[RT_FROM][0],
                     group->type, group->buffers[RT_TO], group->counts[RT_TO],
                     group->offsets[RT_TO], group->type, 0, group->comm);
}

RT_API int rt_gather_method(rt_routing *routing) {
  RT_TRY(rt_route_over_nodes(routing, RT_ALIGNED));
  return rt_group_with_root(routing, rt_call_gather, RT_TO) ? RT_OK : RT_ERROR_NO_MEMORY;
}
