/* The replicas of a result tile on one node are mates. For each source block, one of them is the
 * supplier of those whose own sender is far. Senders and receivers each work out which. */
#include "runtime/nodes/fetch.h"

#include "runtime/nodes/bundles.h"
#include "runtime/nodes/members.h"

typedef struct {
  const rt_routing *routing;
  const rt_member *members;
  int count;
  int *status;
} rt_mates;

static rt_mates rt_mates_on(const rt_routing *routing, const rt_nodes *replicas, int node,
                            int *status) {
  int start = replicas->starts[node];
  return (rt_mates){routing, replicas->members + start, replicas->starts[node + 1] - start, status};
}

static bool rt_has_far_sender(rt_mates mates, int64_t origin, int mate) {
  int sender = rt_sender_to(mates.routing, origin, mates.members[mate].rank);
  if (sender < 0)
    *mates.status = RT_ERROR_NO_MEMORY;
  return sender < 0 || mates.routing->nodes[sender] != mates.members->node;
}

/* One that gets the block within the node, if any does. */
static int rt_supplier(rt_mates mates, int64_t origin) {
  int first = (int)rt_turn(origin, mates.count);
  for (int i = 0; i < mates.count && mates.routing->sides[RT_FROM].replica.count > 0; i++)
    if (!rt_has_far_sender(mates, origin, (first + i) % mates.count))
      return (first + i) % mates.count;
  return first;
}

static int64_t rt_origin_at(const rt_routing *routing, int holder) {
  const rt_placement *from = &routing->sides[RT_FROM];
  return rt_origin_of(from, rt_position_of(from, holder));
}

/* Marks the sends that a supplier replaces, by a peer of -1. */
static int rt_drop_sends(const rt_routing *routing) {
  const rt_links *sends = &routing->task->phases[0]->remote[RT_FROM];
  rt_link **waiting = RT_NEW(routing->scratch, rt_link *, routing->network->size);
  int status = waiting ? RT_OK : RT_ERROR_NO_MEMORY;
  for (int i = 0; waiting && i < sends->count; i++)
    if (rt_is_far(routing, sends->items[i]->peer) && !rt_is_small(sends->items[i]))
      waiting[sends->items[i]->peer] = sends->items[i];
  for (int rank = 0; rank < routing->network->size && status == RT_OK; rank++) {
    if (!waiting[rank])
      continue;
    rt_nodes replicas;
    RT_TRY(rt_sort_replicas(routing, rank, &replicas));
    for (int node = 0; node < replicas.node_count; node++) {
      rt_mates mates = rt_mates_on(routing, &replicas, node, &status);
      for (int i = 0, supplier = -1; i < mates.count; i++) {
        rt_link **link = &waiting[mates.members[i].rank];
        if (*link && supplier < 0)
          supplier = rt_supplier(mates, rt_origin_at(routing, routing->rank));
        if (*link && i != supplier)
          (*link)->peer = -1;
        *link = NULL;
      }
    }
  }
  return status;
}

/* The cells that a link brings, from one rank's result to another's. NULL if out of memory. */
static rt_link *rt_link_within_result(rt_pool *pool, rt_region region) {
  rt_span *spans = RT_NEW(pool, rt_span, region.dim_count);
  for (int d = 0; spans && d < region.dim_count; d++) {
    spans[d] = region.spans[d];
    rt_piece *pieces = RT_NEW(pool, rt_piece, spans[d].piece_count);
    if (!pieces)
      return NULL;
    for (int64_t i = 0; i < spans[d].piece_count; i++) {
      pieces[i] = spans[d].pieces[i];
      pieces[i].start[RT_FROM] = pieces[i].start[RT_TO];
      pieces[i].stride[RT_FROM] = pieces[i].stride[RT_TO];
    }
    spans[d].pieces = pieces;
    spans[d].pitch[RT_FROM] = spans[d].pitch[RT_TO];
  }
  region.spans = spans;
  return spans ? rt_link_create(pool, &region, 0) : NULL;
}

/* Gives the links that hand on what `brought` has to or from this rank, and adds them to `phase`
 * unless that is NULL. If this rank is supplied, `brought` is then marked. */
static int64_t rt_hand_on(rt_mates mates, int own, rt_link *brought, rt_transfer *phase) {
  const rt_routing *routing = mates.routing;
  int64_t origin = rt_origin_at(routing, brought->peer), count = 0;
  int supplier = rt_supplier(mates, origin);
  const rt_link *model = NULL;
  for (int i = 0; i < mates.count && !rt_is_small(brought); i++) {
    if (i == supplier || (own != supplier && own != i) || !rt_has_far_sender(mates, origin, i))
      continue;
    count++;
    if (!phase)
      continue;
    model = model ? model : rt_link_within_result(routing->pool, brought->region);
    rt_link *link = RT_NEW(routing->pool, rt_link, 1);
    if (!model || !link) {
      *mates.status = RT_ERROR_NO_MEMORY;
      break;
    }
    *link = *model;
    link->term = origin;
    rt_transfer_add(phase, link, routing->rank, mates.members[supplier].rank,
                    mates.members[i].rank);
    brought->peer = i == own ? -1 : brought->peer;
  }
  return count;
}

static int64_t rt_hand_all_on(rt_mates mates, int own, rt_transfer *phase) {
  const rt_transfer *direct = mates.routing->task->phases[0];
  int64_t count = 0;
  for (int i = 0; i < direct->local.count; i++)
    count += rt_hand_on(mates, own, direct->local.items[i], phase);
  for (int i = 0; i < direct->remote[RT_TO].count; i++)
    count += rt_hand_on(mates, own, direct->remote[RT_TO].items[i], phase);
  return count;
}

static int rt_share_with_mates(rt_routing *routing) {
  rt_nodes replicas;
  RT_TRY(rt_sort_replicas(routing, routing->rank, &replicas));
  int status = RT_OK, own = replicas.own - replicas.starts[replicas.own_node];
  rt_mates mates = rt_mates_on(routing, &replicas, replicas.own_node, &status);
  int64_t count = rt_hand_all_on(mates, own, NULL);
  if (count == 0 || status != RT_OK)
    return status;
  rt_transfer *phase = rt_add_phase(routing, count, 0);
  if (!phase)
    return RT_ERROR_NO_MEMORY;
  rt_hand_all_on(mates, own, phase);
  return status;
}

RT_API int rt_route_over_nodes(rt_routing *routing, rt_senders senders) {
  routing->task->detour = rt_bundle_links;
  RT_TRY(rt_route_step(routing, senders));
  if (!routing->nodes || routing->sides[RT_TO].replica.count == 0)
    return RT_OK;
  RT_TRY(rt_drop_sends(routing));
  RT_TRY(routing->bytes > 0 ? rt_share_with_mates(routing) : RT_OK);
  rt_transfer_drop_links(routing->task->phases[0]);
  return RT_OK;
}
