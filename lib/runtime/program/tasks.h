/* Turns a program's steps into tasks of its engine. */
#ifndef RT_TASKS_H
#define RT_TASKS_H

#include "runtime/program/context.h"

/* The channels that the steps use. */
RT_API int rt_count_channels(const rt_program *program);
/* Local: finds every link. */
RT_API int rt_tasks_route(rt_context *context, const int *nodes);
/* After that, whatever its `status`: takes the detours between nodes, within the engine's staging
 * budget. Collective if there are `nodes`. */
RT_API int rt_tasks_settle(rt_context *context, const int *nodes, int status);

#endif
