/* An exchange in which every link is local. */
#include "runtime/steps/slice.h"

#include "runtime/route/route.h"
#include "runtime/transport/transfer.h"

/* A slice may respell pending reductions, which changes no rank's cells. */
static int rt_route_slice(rt_context *context, rt_task *task) {
  redist_layout *plain = RT_NEW(&context->pool, redist_layout, 2);
  if (!plain)
    return RT_ERROR_NO_MEMORY;
  plain[RT_FROM] = *task->from;
  plain[RT_TO] = *task->to;
  plain[RT_FROM].partial_count = plain[RT_TO].partial_count = 0;
  task->from = &plain[RT_FROM];
  task->to = &plain[RT_TO];
  return rt_route_step(context, task, RT_ALIGNED);
}

RT_API const rt_method *rt_slice_method(void) {
  static const rt_method method = {rt_route_slice, NULL};
  return &method;
}

RT_API int rt_slice(rt_context *context, int step, const void *from, void *to) {
  return rt_task_run(context, context->tasks[step], from, to);
}
