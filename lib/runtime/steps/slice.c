/* An exchange in which every link is local. */
#include "runtime/steps/slice.h"

#include "runtime/route/route.h"

/* A slice may respell pending reductions, which changes no rank's cells. */
RT_API int rt_slice_method(rt_routing *routing) {
  redist_layout *plain = RT_NEW(routing->pool, redist_layout, 2);
  if (!plain)
    return RT_ERROR_NO_MEMORY;
  plain[RT_FROM] = *routing->from;
  plain[RT_TO] = *routing->to;
  plain[RT_FROM].partial_count = plain[RT_TO].partial_count = 0;
  routing->from = &plain[RT_FROM];
  routing->to = &plain[RT_TO];
  return rt_route_step(routing, RT_ALIGNED);
}
