/* An exchange in which a rank has at most one link on each side. */
#include "runtime/steps/permute.h"

#include "runtime/nodes/fetch.h"

RT_API int rt_permute_method(rt_routing *routing) {
  return rt_route_over_nodes(routing, RT_SPREAD);
}
