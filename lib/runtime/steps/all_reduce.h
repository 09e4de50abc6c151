/* Resolves pending reductions on every member of each group, with equal bits. */
#ifndef RT_ALL_REDUCE_H
#define RT_ALL_REDUCE_H

#include "runtime/program/runtime.h"

RT_API int rt_all_reduce_method(rt_routing *routing);

#endif
