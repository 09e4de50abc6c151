/* Turns a program's steps into tasks, in stages between which the ranks agree. */
#ifndef RT_TASKS_H
#define RT_TASKS_H

#include "runtime/program/context.h"

/* Local: finds every link. */
RT_API int rt_tasks_route(rt_context *context);
/* Collective, and allocates nothing: opens the rings and the groups. */
RT_API int rt_tasks_connect(rt_context *context);
/* Local: prepares messages for the links that are left. */
RT_API int rt_tasks_finish(rt_context *context);
/* After any stage, finished or not. */
RT_API void rt_tasks_free(rt_context *context);

#endif
