/* Between nodes, MPI_Scatterv. */
#include "runtime/steps/scatter.h"

#include "runtime/steps/group.h"

static int rt_call_scatter(const rt_group *group, MPI_Request *request) {
  return RT_CALL_MPI(RT_SCATTER_CALL, request, group->buffers[RT_FROM], group->counts[RT_FROM],
                     group->offsets[RT_FROM], group->type, group->buffers[RT_TO],
                     group->counts[RT_TO][0], group->type, 0, group->comm);
}

RT_API int rt_scatter_method(rt_routing *routing) {
  RT_TRY(rt_route_step(routing, RT_SPREAD));
  return rt_group_with_root(routing, rt_call_scatter, RT_FROM) ? RT_OK : RT_ERROR_NO_MEMORY;
}
