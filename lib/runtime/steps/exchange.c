/* Rings within the node and non-blocking messages beyond it. */
#include "runtime/steps/exchange.h"

#include "runtime/nodes/fetch.h"

RT_API int rt_exchange_method(rt_routing *routing) {
  return rt_route_over_nodes(routing, RT_SPREAD);
}
