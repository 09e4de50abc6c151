/* Resolves pending reductions on one member of each group. */
#ifndef RT_REDUCE_H
#define RT_REDUCE_H

#include "runtime/program/runtime.h"

RT_API const rt_method *rt_reduce_method(void);
RT_API int rt_reduce(rt_context *context, int step, const void *from, void *to);

#endif
