/* An exchange in which a rank has at most one link on each side. */
#include "runtime/steps/permute.h"

#include "runtime/route/route.h"

RT_API int rt_permute_method(rt_routing *routing) {
  return rt_route_step(routing, RT_SPREAD);
}
