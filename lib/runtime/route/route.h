/* Who sends what to whom. Each rank works out its own links, and both ends of one agree. */
#ifndef RT_ROUTE_H
#define RT_ROUTE_H

#include "runtime/program/context.h"

/* Which replica sends to a rank that does not have the cells itself. */
typedef enum {
  RT_SPREAD, /* Each replica sends about as many cells as the others. */
  RT_ALIGNED /* The one at the receiver's own replica coordinate, which keeps groups closed. */
} rt_senders;

/* Sets the task's placements, which last until the next task is routed, and its edges. */
RT_API int rt_route_place(rt_context *context, rt_task *task);
/* Then makes its one transfer. With several terms, each receive has its `previous`. */
RT_API int rt_route_links(rt_context *context, rt_task *task, rt_senders senders);
/* Both, for a step that resolves no reduction. */
RT_API int rt_route_step(rt_context *context, rt_task *task, rt_senders senders);
/* The same, as an rt_method's `route`. */
RT_API int rt_route_spread(rt_context *context, rt_task *task);

#endif
