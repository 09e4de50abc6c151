/* Resolves pending reductions on one member of each group. */
#ifndef RT_REDUCE_H
#define RT_REDUCE_H

#include "runtime/program/runtime.h"

RT_API int rt_reduce_method(rt_routing *routing);

#endif
