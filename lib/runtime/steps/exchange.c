/* Rings within the node and non-blocking messages beyond it. */
#include "runtime/steps/exchange.h"

#include "runtime/route/route.h"
#include "runtime/transport/transfer.h"

RT_API const rt_method *rt_exchange_method(void) {
  static const rt_method method = {rt_route_spread, NULL};
  return &method;
}

RT_API int rt_exchange(rt_context *context, int step, const void *from, void *to) {
  return rt_task_run(context, context->tasks[step], from, to);
}
