/* Routes for groups with several ranks on each of several nodes, by which a cell crosses to a node
 * once. */
#ifndef RT_NODES_H
#define RT_NODES_H

#include "runtime/route/route.h"

typedef struct {
  int node, rank;
} rt_member;

/* A group in the order of its nodes. */
typedef struct {
  rt_member *members;
  int *starts;                  /* Of each node's members, and the end. */
  int count, node_count, least; /* The last is the fewest members that a node has. */
  int own, own_node; /* This rank's place among the members, and its node's among the nodes. */
} rt_nodes;

/* In the scratch pool. Leaves `count` 0 if such routes would gain nothing. */
RT_API int rt_sort_by_node(const rt_routing *routing, const int *ranks, int count, rt_nodes *nodes);
/* Gives the task one more phase, with room for so many links each way. NULL if out of memory. */
RT_API rt_transfer *rt_add_phase(rt_routing *routing, int64_t most);

/* For an all_gather that has been routed. One rank of a node fetches each tile, and a second phase
 * hands it on. */
RT_API int rt_gather_through_nodes(rt_routing *routing);

#endif
