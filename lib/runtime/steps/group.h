/* Proposes the ranks that could run a step as one MPI collective. Each function makes the group the
 * proposal of the task's first transfer, and gives NULL if out of memory. */
#ifndef RT_GROUP_H
#define RT_GROUP_H

#include "runtime/route/route.h"
#include "runtime/steps/calls.h"
#include "runtime/transport/mpi/collective.h"

/* This rank and all its peers, with a link for each member on each side. */
RT_API rt_group *rt_group_of_peers(rt_routing *routing, rt_collective *call);
/* A group led by a root, whose links are on one side; the others have one link each. */
RT_API rt_group *rt_group_with_root(rt_routing *routing, rt_collective *call, rt_side root_side);
/* Known ranks, in any order, with a link for each member on each side. */
RT_API rt_group *rt_group_of_ranks(rt_routing *routing, rt_collective *call, int *ranks, int count);
/* Whether all links in a list that are not NULL take the same cells in the same order. */
RT_API bool rt_links_are_alike(const rt_links *links, const rt_link *model);

#endif
