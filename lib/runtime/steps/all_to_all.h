/* Each member of a group has an equal share for each. */
#ifndef RT_ALL_TO_ALL_H
#define RT_ALL_TO_ALL_H

#include "runtime/program/runtime.h"

RT_API int rt_all_to_all_method(rt_routing *routing);

#endif
