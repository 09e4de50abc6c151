/* Runs a step as an MPI collective on its proposed group. It falls back to its transfers within a
 * node, or if its links do not have the collective's shape. */
#ifndef RT_COLLECTIVE_H
#define RT_COLLECTIVE_H

#include "runtime/transport/mpi/group.h"

/* An rt_method's `connect`. */
RT_API int rt_group_connect(rt_context *context, rt_task *task);

/* Makes one MPI call on the buffers of the task's group, and gives its result. */
typedef int rt_collective(const rt_task *task);
/* Runs the task as a series of calls, each on a chunk of every link; or without its group. */
RT_API int rt_group_run(rt_context *context, const rt_task *task, rt_collective *call,
                        const void *from, void *to);

#endif
