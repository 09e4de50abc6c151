/* Between nodes, MPI_Bcast, which may cross to a node once for each of its ranks. So where nodes
 * have several, each rank of the far nodes gets a part of a large tile, and they share those. */
#include "runtime/steps/broadcast.h"

#include "runtime/nodes/parts.h"
#include "runtime/steps/group.h"
#include "support/checked.h"

static int rt_call_broadcast(const rt_group *group, MPI_Request *request) {
  rt_side side = group->member == 0 ? RT_FROM : RT_TO;
  return RT_CALL_MPI(RT_BROADCAST_CALL, request, group->buffers[side], group->counts[side][0],
                     group->type, 0, group->comm);
}

/* The replicas of a taker that are not on the root's node. */
static int rt_sort_far_takers(const rt_routing *routing, int root, int taker, rt_nodes *nodes) {
  RT_TRY(rt_sort_replicas(routing, taker, nodes));
  int count = 0, *ranks = RT_NEW(routing->scratch, int, nodes->count);
  if (!ranks)
    return RT_ERROR_NO_MEMORY;
  for (int i = 0; i < nodes->count; i++)
    if (nodes->members[i].node != routing->nodes[root])
      ranks[count++] = nodes->members[i].rank;
  return rt_sort_by_node(routing, ranks, count, nodes);
}

static int rt_send_parts(rt_routing *routing, const rt_nodes *nodes, int64_t cells) {
  for (int place = 0; place < nodes->least; place++) {
    rt_flat_group near, far;
    RT_TRY(rt_split_by_node(routing, nodes, 0, place, cells, &near, &far));
    rt_link *link;
    for (int node = 0; node < far.count; node++)
      RT_TRY(rt_add_part(&far, routing->rank, far.ranks[node], node, &link));
  }
  return RT_OK;
}

static int rt_receive_parts(rt_routing *routing, const rt_nodes *nodes, int64_t cells, int root) {
  rt_flat_group near, far;
  rt_link *link;
  RT_TRY(rt_split_by_node(routing, nodes, nodes->own_node,
                          nodes->own - nodes->starts[nodes->own_node], cells, &near, &far));
  RT_TRY(rt_add_part(&far, root, routing->rank, far.own, &link));
  RT_TRY(rt_route_sharing(&far));
  return rt_route_sharing(&near);
}

static int rt_broadcast_in_parts(rt_routing *routing, rt_side side) {
  rt_transfer *direct = routing->task->phases[0];
  const rt_links *links = &direct->remote[side];
  if (links->count == 0)
    return RT_OK;
  const rt_link *whole = links->items[0];
  int root = side == RT_FROM ? routing->rank : whole->peer;
  int64_t cells = whole->region.cells, bytes = cells * whole->region.element_size;
  rt_nodes nodes;
  RT_TRY(rt_sort_far_takers(routing, root, side == RT_FROM ? whole->peer : routing->rank, &nodes));
  if (nodes.count == nodes.node_count || rt_is_small(whole) ||
      rt_is_thinly_spread(&nodes, bytes / nodes.node_count) || (side == RT_TO && nodes.own < 0))
    return RT_OK;
  /* Parts are no smaller than need be, as the root sends every one. */
  nodes.least =
      (int)rd_min(nodes.least, rd_ceil_divide(bytes / nodes.node_count, RD_SMALL_LINK_BYTES));
  for (int i = 0; i < links->count; i++)
    if (rt_is_far(routing, links->items[i]->peer))
      links->items[i]->peer = -1;
  rt_transfer_drop_links(direct);
  return side == RT_FROM ? rt_send_parts(routing, &nodes, cells)
                         : rt_receive_parts(routing, &nodes, cells, root);
}

RT_API int rt_broadcast_method(rt_routing *routing) {
  RT_TRY(rt_route_step(routing, RT_SPREAD));
  if (routing->nodes && !routing->order && rt_copies_whole_tiles(routing->sides)) {
    RT_TRY(rt_broadcast_in_parts(routing, RT_FROM));
    RT_TRY(rt_broadcast_in_parts(routing, RT_TO));
  }
  rt_group *group = rt_group_with_root(routing, rt_call_broadcast, RT_FROM);
  if (!group)
    return RT_ERROR_NO_MEMORY;
  const rt_links *sends = &routing->task->phases[0]->remote[RT_FROM];
  group->links[RT_FROM].count = 1;
  /* From 1 MiB, Open MPI may scatter and gather, so that ranks receive some cells twice. */
  group->bounded = true;
  if (sends->count > 0) {
    group->links[RT_FROM].items[0] = sends->items[0];
    group->misfit |= !rt_links_are_alike(sends, sends->items[0]);
  }
  return RT_OK;
}
