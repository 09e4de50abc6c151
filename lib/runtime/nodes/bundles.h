#ifndef RT_BUNDLES_H
#define RT_BUNDLES_H

#include "runtime/route/route.h"

/* An rt_detour for a task that does not reduce. If all its links between nodes are small, those
 * from one node to one rank travel as one message. */
RT_API int rt_bundle_links(rt_routing *routing);

#endif
