/* Rings within the node and non-blocking messages beyond it. */
#include "runtime/steps/exchange.h"

#include "runtime/route/route.h"

RT_API int rt_exchange_method(rt_routing *routing) {
  return rt_route_step(routing, RT_SPREAD);
}
