#include "runtime/nodes/members.h"

#include <stdlib.h>

enum { RT_FEW_NODES = 16 };

static int rt_compare_members(const void *left, const void *right) {
  const rt_member *a = left, *b = right;
  return a->node != b->node ? a->node - b->node : a->rank - b->rank;
}

RT_API int rt_place_of(const rt_routing *routing, const rt_nodes *nodes, int rank) {
  rt_member wanted = {.node = routing->nodes[rank], .rank = rank};
  const rt_member *found =
      bsearch(&wanted, nodes->members, (size_t)nodes->count, sizeof wanted, rt_compare_members);
  return found ? (int)(found - nodes->members) : -1;
}

RT_API int rt_sort_by_node(const rt_routing *routing, const int *ranks, int count,
                           rt_nodes *nodes) {
  *nodes = (rt_nodes){.count = count, .least = count, .own = -1, .own_node = -1};
  nodes->members = RT_NEW(routing->scratch, rt_member, count);
  nodes->starts = RT_NEW(routing->scratch, int, count + (int64_t)1);
  if (!nodes->members || !nodes->starts)
    return RT_ERROR_NO_MEMORY;
  for (int i = 0; i < count; i++)
    nodes->members[i] = (rt_member){routing->nodes[ranks[i]], ranks[i], i};
  qsort(nodes->members, (size_t)count, sizeof *nodes->members, rt_compare_members);
  for (int i = 0; i < count; i++) {
    if (nodes->members[i].rank == routing->rank) {
      nodes->own = i;
      nodes->own_node = nodes->node_count;
    }
    if (i + 1 < count && nodes->members[i + 1].node == nodes->members[i].node)
      continue;
    int size = i + 1 - nodes->starts[nodes->node_count];
    nodes->least = size < nodes->least ? size : nodes->least;
    nodes->starts[++nodes->node_count] = i + 1;
  }
  nodes->shares = nodes->node_count > 1 && nodes->node_count < count;
  return RT_OK;
}

RT_API int rt_sort_replicas(const rt_routing *routing, int rank, rt_nodes *nodes) {
  const rt_placement *to = &routing->sides[RT_TO];
  int64_t origin = rt_origin_of(to, rt_position_of(to, rank));
  int count = (int)rd_digits_product(&to->replica), *ranks = RT_NEW(routing->scratch, int, count);
  if (!ranks)
    return RT_ERROR_NO_MEMORY;
  for (int i = 0; i < count; i++)
    ranks[i] = redist_mesh_rank(to->layout->mesh, origin + rd_digits_offset(&to->replica, i));
  return rt_sort_by_node(routing, ranks, count, nodes);
}

RT_API bool rt_is_far(const rt_routing *routing, int rank) {
  return routing->nodes[rank] != routing->nodes[routing->rank];
}

RT_API bool rt_is_small(const rt_link *link) {
  return link->region.cells <= RD_SMALL_LINK_BYTES / link->region.element_size;
}

RT_API bool rt_is_thinly_spread(const rt_nodes *nodes, int64_t bytes) {
  return nodes->node_count > RT_FEW_NODES && bytes <= RD_SMALL_LINK_BYTES;
}
