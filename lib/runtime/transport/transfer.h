/* Runs a task's transfers: rings within the node, messages beyond it, and the local copy. */
#ifndef RT_TRANSFER_H
#define RT_TRANSFER_H

#include "runtime/program/context.h"

RT_API int rt_transfer_run(rt_context *context, rt_transfer *transfer, const void *from, void *to);
/* All of a task, without its group. */
RT_API int rt_task_run(rt_context *context, const rt_task *task, const void *from, void *to);

#endif
