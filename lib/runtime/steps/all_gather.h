/* A group's equal tiles make up the result of each member. */
#ifndef RT_ALL_GATHER_H
#define RT_ALL_GATHER_H

#include "runtime/program/runtime.h"

RT_API int rt_all_gather_method(rt_routing *routing);

#endif
