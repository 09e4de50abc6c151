/* Every rank already holds its result. */
#ifndef RT_SLICE_H
#define RT_SLICE_H

#include "runtime/program/runtime.h"

RT_API const rt_method *rt_slice_method(void);
RT_API int rt_slice(rt_context *context, int step, const void *from, void *to);

#endif
