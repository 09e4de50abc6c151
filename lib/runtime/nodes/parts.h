/* Routes among ranks with the same tile, each of which answers for a part of it. */
#ifndef RT_PARTS_H
#define RT_PARTS_H

#include "runtime/nodes/members.h"

/* The first `owners` of the ranks each have a part of some cells. */
typedef struct {
  rt_routing *routing;
  const int *ranks;
  int count, own, owners;
  int64_t first, cells, part; /* A part of 0 means that each member has all cells. */
} rt_flat_group;

/* Cells [first, first + count) of a tile, in the same place on both sides. NULL if out of memory.
 */
RT_API rt_link *rt_flat_link(const rt_routing *routing, int64_t first, int64_t count);
/* Adds a link between two ranks, with the part of member `owner`, to the last phase. `link` is NULL
 * if the part is empty. */
RT_API int rt_add_part(const rt_flat_group *flat, int sender, int receiver, int owner,
                       rt_link **link);
/* A phase in which each owner gives its part to the other members. */
RT_API int rt_route_sharing(const rt_flat_group *flat);

/* The two groups of the member at a place on one of several nodes. Those of its node, `near`,
 * divide the cells. The owners of its part on all nodes, `far`, divide that again. */
RT_API int rt_split_by_node(rt_routing *routing, const rt_nodes *nodes, int node, int place,
                            int64_t cells, rt_flat_group *near, rt_flat_group *far);

#endif
