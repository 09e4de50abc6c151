/* One member of each group wants the others' tiles. */
#ifndef RT_GATHER_H
#define RT_GATHER_H

#include "runtime/program/runtime.h"

RT_API int rt_gather_method(rt_routing *routing);

#endif
