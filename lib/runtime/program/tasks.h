/* Turns a program's steps into tasks of its engine. */
#ifndef RT_TASKS_H
#define RT_TASKS_H

#include "runtime/program/context.h"

/* The channels that the steps use. */
RT_API int rt_count_channels(const rt_program *program);
/* Local: finds every link. */
RT_API int rt_tasks_route(rt_context *context, const int *nodes);

#endif
