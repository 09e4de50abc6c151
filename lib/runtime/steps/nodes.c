#include "runtime/steps/nodes.h"

#include <stdlib.h>
#include <string.h>

/* Smaller tiles travel better together, in MPI's own collective. */
enum { RT_LEAST_FETCHED_BYTES = 4 << 10 };

static int rt_compare_members(const void *left, const void *right) {
  const rt_member *a = left, *b = right;
  return a->node != b->node ? a->node - b->node : a->rank - b->rank;
}

static int rt_place_of(const rt_routing *routing, const rt_nodes *nodes, int rank) {
  rt_member wanted = {routing->nodes[rank], rank};
  const rt_member *found =
      bsearch(&wanted, nodes->members, (size_t)nodes->count, sizeof wanted, rt_compare_members);
  return found ? (int)(found - nodes->members) : -1;
}

RT_API int rt_sort_by_node(const rt_routing *routing, const int *ranks, int count,
                           rt_nodes *nodes) {
  *nodes = (rt_nodes){.least = count};
  if (!routing->nodes)
    return RT_OK;
  nodes->members = RT_NEW(routing->scratch, rt_member, count);
  nodes->starts = RT_NEW(routing->scratch, int, count + (int64_t)1);
  if (!nodes->members || !nodes->starts)
    return RT_ERROR_NO_MEMORY;
  for (int i = 0; i < count; i++)
    nodes->members[i] = (rt_member){routing->nodes[ranks[i]], ranks[i]};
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
  nodes->count = nodes->node_count > 1 && nodes->node_count < count ? count : 0;
  return RT_OK;
}

RT_API rt_transfer *rt_add_phase(rt_routing *routing, int64_t most) {
  rt_transfer *transfer = rt_transfer_create(routing->pool, (const int64_t[]){most, most}, 1);
  if (transfer)
    routing->task->phases[routing->task->phase_count++] = transfer;
  return transfer;
}

/* The ranks that gather from each other: they have this rank's result, and its replica of the
 * source. */
static int rt_find_gatherers(const rt_routing *routing, rt_nodes *nodes) {
  const rt_placement *from = &routing->sides[RT_FROM], *to = &routing->sides[RT_TO];
  int64_t own = rt_position_of(to, routing->rank), replicas = rd_digits_product(&to->replica);
  int64_t origin = own - rd_digits_offset(&to->replica, rd_digits_value(&to->replica, own));
  int64_t source = rd_digits_value(&from->replica, rt_position_of(from, routing->rank));
  int count = 0, *ranks = RT_NEW(routing->scratch, int, replicas);
  if (!ranks)
    return RT_ERROR_NO_MEMORY;
  for (int64_t replica = 0; replica < replicas; replica++) {
    ranks[count] =
        redist_mesh_rank(to->layout->mesh, origin + rd_digits_offset(&to->replica, replica));
    count += rd_digits_value(&from->replica, rt_position_of(from, ranks[count])) == source;
  }
  return rt_sort_by_node(routing, ranks, count, nodes);
}

/* Who fetches the tile of one member for the node of another. */
static int rt_fetcher(const rt_nodes *nodes, int sender, int receiver) {
  int low = 0;
  for (int high = nodes->node_count; high - low > 1;)
    *(nodes->starts[(low + high) / 2] <= receiver ? &low : &high) = (low + high) / 2;
  return nodes->starts[low] + sender % (nodes->starts[low + 1] - nodes->starts[low]);
}

/* The cells that a link brings, from one rank's result to another's. */
static int rt_hand_on(const rt_routing *routing, const rt_link *brought, int term, int sender,
                      int receiver) {
  rt_region region = brought->region;
  rt_span *spans = RT_NEW(routing->pool, rt_span, region.dim_count);
  for (int d = 0; spans && d < region.dim_count; d++) {
    spans[d] = region.spans[d];
    rt_piece *pieces = RT_NEW(routing->pool, rt_piece, spans[d].piece_count);
    if (!pieces)
      return RT_ERROR_NO_MEMORY;
    for (int64_t i = 0; i < spans[d].piece_count; i++) {
      pieces[i] = spans[d].pieces[i];
      pieces[i].start[RT_FROM] = pieces[i].start[RT_TO];
      pieces[i].stride[RT_FROM] = pieces[i].stride[RT_TO];
    }
    spans[d].pieces = pieces;
    spans[d].pitch[RT_FROM] = spans[d].pitch[RT_TO];
  }
  region.spans = spans;
  rt_link *link = spans ? rt_link_create(routing->pool, &region, 0) : NULL;
  if (!link)
    return RT_ERROR_NO_MEMORY;
  link->term = term;
  rt_transfer_add(routing->task->phases[1], link, routing->rank, sender, receiver);
  return RT_OK;
}

static int rt_share_with_node(const rt_routing *routing, const rt_nodes *nodes, const rt_link *link,
                              int sender) {
  int fetcher = rt_fetcher(nodes, sender, nodes->own);
  if (fetcher != nodes->own)
    return rt_hand_on(routing, link, sender, nodes->members[fetcher].rank, routing->rank);
  for (int other = nodes->starts[nodes->own_node]; other < nodes->starts[nodes->own_node + 1];
       other++)
    if (other != nodes->own)
      RT_TRY(rt_hand_on(routing, link, sender, routing->rank, nodes->members[other].rank));
  return RT_OK;
}

RT_API int rt_gather_through_nodes(rt_routing *routing) {
  rt_nodes nodes = {0};
  if (routing->nodes && routing->bytes > 0)
    RT_TRY(rt_find_gatherers(routing, &nodes));
  if (nodes.count == 0 || routing->bytes / nodes.count < RT_LEAST_FETCHED_BYTES)
    return RT_OK;
  if (!rt_add_phase(routing, 2 * (int64_t)nodes.count))
    return RT_ERROR_NO_MEMORY;
  for (rt_side side = RT_FROM; side <= RT_TO; side++) {
    rt_links *links = &routing->task->phases[0]->remote[side];
    int kept = 0;
    for (int i = 0; i < links->count; i++) {
      rt_link *link = links->items[i];
      int peer = rt_place_of(routing, &nodes, link->peer);
      bool is_far = peer >= 0 && routing->nodes[link->peer] != routing->nodes[routing->rank];
      int sender = side == RT_FROM ? nodes.own : peer,
          receiver = side == RT_FROM ? peer : nodes.own;
      if (is_far && side == RT_TO)
        RT_TRY(rt_share_with_node(routing, &nodes, link, sender));
      if (!is_far || rt_fetcher(&nodes, sender, receiver) == receiver)
        links->items[kept++] = link;
    }
    links->count = kept;
  }
  return RT_OK;
}
