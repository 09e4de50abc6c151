/* Each group has one holder, and all want its tile. */
#ifndef RT_BROADCAST_H
#define RT_BROADCAST_H

#include "runtime/program/runtime.h"

RT_API int rt_broadcast_method(rt_routing *routing);

#endif
