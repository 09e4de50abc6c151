/* Resolves pending reductions, a different part on each member of a group. */
#ifndef RT_REDUCE_SCATTER_H
#define RT_REDUCE_SCATTER_H

#include "runtime/program/runtime.h"

RT_API int rt_reduce_scatter_method(rt_routing *routing);

#endif
