/* Every rank already holds its result. */
#ifndef RT_SLICE_H
#define RT_SLICE_H

#include "runtime/program/runtime.h"

RT_API int rt_slice_method(rt_routing *routing);

#endif
