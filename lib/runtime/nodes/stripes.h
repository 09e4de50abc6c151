#ifndef RT_STRIPES_H
#define RT_STRIPES_H

#include "runtime/route/route.h"

/* An rt_detour for a task in which each rank receives every term of its cells. The terms of a node
 * are combined before they leave it. */
RT_API int rt_combine_in_nodes(rt_routing *routing);

#endif
