/* Each group has one holder, and all want its tile. */
#ifndef RT_BROADCAST_H
#define RT_BROADCAST_H

#include "runtime/program/runtime.h"

RT_API const rt_method *rt_broadcast_method(void);
RT_API int rt_broadcast(rt_context *context, int step, const void *from, void *to);

#endif
