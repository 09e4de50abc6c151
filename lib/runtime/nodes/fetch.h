#ifndef RT_FETCH_H
#define RT_FETCH_H

#include "runtime/route/route.h"

/* As rt_route_step, but cells cross to a node once. Where several of its ranks have the same result
 * tile, one of them fetches each large link, and a second phase hands it on. Small links are left
 * to the task's detour. */
RT_API int rt_route_over_nodes(rt_routing *routing, rt_senders senders);

#endif
