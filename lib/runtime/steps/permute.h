/* Whole tiles change places. */
#ifndef RT_PERMUTE_H
#define RT_PERMUTE_H

#include "runtime/program/runtime.h"

RT_API int rt_permute_method(rt_routing *routing);

#endif
