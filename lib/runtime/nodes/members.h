/* Which ranks of a group share a node, and when a route gains by that. */
#ifndef RT_MEMBERS_H
#define RT_MEMBERS_H

#include "runtime/route/route.h"

typedef struct {
  int node, rank;
  int index; /* In the list that was sorted. */
} rt_member;

/* A group in the order of its nodes. */
typedef struct {
  rt_member *members;
  int *starts;                  /* Of each node's members, and the end. */
  int count, node_count, least; /* The last is the fewest members that a node has. */
  int own, own_node; /* This rank's place among the members and its node's, or -1 for both. */
  bool shares;       /* Whether there are several nodes, and one has several members. */
} rt_nodes;

/* Each needs the routing's nodes. The tables go in the scratch pool. */
RT_API int rt_sort_by_node(const rt_routing *routing, const int *ranks, int count, rt_nodes *nodes);
/* The ranks that have the same result tile as one that is in the result's mesh. */
RT_API int rt_sort_replicas(const rt_routing *routing, int rank, rt_nodes *nodes);
/* -1 if the rank is no member. */
RT_API int rt_place_of(const rt_routing *routing, const rt_nodes *nodes, int rank);
/* Whether the rank is on another node than this one. */
RT_API bool rt_is_far(const rt_routing *routing, int rank);

/* Whether the cost of a message for the link is more than that of a few copies. */
RT_API bool rt_is_small(const rt_link *link);
/* Whether a message of that size for each node would cost more than the tree of a collective. */
RT_API bool rt_is_thinly_spread(const rt_nodes *nodes, int64_t bytes);

#endif
