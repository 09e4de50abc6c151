/* A step whose offsets are known only when it runs, and which is routed then. */
#ifndef RT_SHIFT_H
#define RT_SHIFT_H

#include "layout/shift_group.h"
#include "runtime/program/runtime.h"

/* For its row of the step table, which must be on channel 0. */
RT_API int rt_shift_method(rt_routing *routing);
/* Collective over the ranks that are not idle, unless it is local. Writes only the cells of `to`
 * that have a source. Should the ranks' offsets differ, all take the highest. */
RT_API int rt_run_shift(rt_context *context, int step, rt_shift_kind kind, int group_count,
                        const rt_shift_group *groups, const void *from, void *to);

#endif
