/* An exchange in which a rank has at most one link on each side. */
#include "runtime/steps/permute.h"

#include "runtime/route/route.h"
#include "runtime/transport/transfer.h"

RT_API const rt_method *rt_permute_method(void) {
  static const rt_method method = {rt_route_spread, NULL};
  return &method;
}

RT_API int rt_permute(rt_context *context, int step, const void *from, void *to) {
  return rt_task_run(context, context->tasks[step], from, to);
}
