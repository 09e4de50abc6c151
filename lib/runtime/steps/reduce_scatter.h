/* Resolves pending reductions, a different part on each member of a group. */
#ifndef RT_REDUCE_SCATTER_H
#define RT_REDUCE_SCATTER_H

#include "runtime/program/runtime.h"

RT_API const rt_method *rt_reduce_scatter_method(void);
RT_API int rt_reduce_scatter(rt_context *context, int step, const void *from, void *to);

#endif
