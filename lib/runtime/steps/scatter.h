/* Each group has one holder, and all want different parts. */
#ifndef RT_SCATTER_H
#define RT_SCATTER_H

#include "runtime/program/runtime.h"

RT_API const rt_method *rt_scatter_method(void);
RT_API int rt_scatter(rt_context *context, int step, const void *from, void *to);

#endif
