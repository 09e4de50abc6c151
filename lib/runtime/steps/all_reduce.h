/* Resolves pending reductions on every member of each group, with equal bits. */
#ifndef RT_ALL_REDUCE_H
#define RT_ALL_REDUCE_H

#include "runtime/program/runtime.h"

RT_API const rt_method *rt_all_reduce_method(void);
RT_API int rt_all_reduce(rt_context *context, int step, const void *from, void *to);

#endif
