/* Whole tiles change places. */
#ifndef RT_PERMUTE_H
#define RT_PERMUTE_H

#include "runtime/program/runtime.h"

RT_API const rt_method *rt_permute_method(void);
RT_API int rt_permute(rt_context *context, int step, const void *from, void *to);

#endif
