/* One member of each group wants the others' tiles. */
#ifndef RT_GATHER_H
#define RT_GATHER_H

#include "runtime/program/runtime.h"

RT_API const rt_method *rt_gather_method(void);
RT_API int rt_gather(rt_context *context, int step, const void *from, void *to);

#endif
