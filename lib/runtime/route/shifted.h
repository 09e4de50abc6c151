/* The links of a shift: a change of layout between two arrays of different shapes. */
#ifndef RT_SHIFTED_H
#define RT_SHIFTED_H

#include "layout/shift_group.h"
#include "runtime/route/route.h"

/* Takes a routing whose `from` and `to` are the two arrays' own layouts. */
RT_API int rt_route_shift(rt_routing *routing, int group_count, const rt_shift_group *groups);

#endif
