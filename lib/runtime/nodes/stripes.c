/* What a group has for one receiver is cut into stripes: one in a reduce_scatter, and many where
 * few ranks receive, so that all members have work. Each node combines a stripe at one gateway.
 * The receiver combines the nodes' results, or else a collector does, one for each stripe.
 * A relay holds a window of each stripe, so a large task takes several rounds. */
#include "runtime/nodes/stripes.h"

#include "runtime/engine/fold.h"
#include "runtime/nodes/members.h"
#include "runtime/nodes/relay.h"
#include "runtime/route/terms.h"
#include "support/checked.h"

typedef struct {
  rt_relay_draft *draft;
  const rt_nodes *group;
  const rt_link *whole;  /* Any of this rank's links with these cells. */
  int receiver, home;    /* The latter is its place in the group, or -1. */
  int64_t count, number; /* The most stripes that a receiver has, and which this is. */
  int64_t begin, end;
} rt_stripe;

static int64_t rt_stripe_key(const rt_stripe *stripe) {
  return stripe->receiver * stripe->count + stripe->number;
}

static int rt_gateway(const rt_stripe *stripe, int node) {
  const rt_nodes *group = stripe->group;
  int start = group->starts[node], size = group->starts[node + 1] - start;
  if (stripe->count == 1 && stripe->home >= start && stripe->home < start + size)
    return stripe->receiver;
  return group->members[start + rt_turn(rt_stripe_key(stripe), size)].rank;
}

/* The leg that brings the term at `position`, which is combined after `previous`. */
static const rt_link *rt_add_term(const rt_stripe *stripe, rt_hop hop, int sender, int receiver,
                                  int64_t position, int64_t from, int64_t to,
                                  const rt_link *previous) {
  rt_link *link = rt_add_leg(
      stripe->draft, hop, stripe->whole, sender, receiver, position << 32 | rt_stripe_key(stripe),
      (rt_leg){.begin = stripe->begin, .end = stripe->end, .places = {from, to}});
  if (link && receiver == stripe->draft->routing->rank)
    link->previous = previous;
  return link;
}

/* For a member. Gives the place of its node's result, if it is the gateway. */
static int64_t rt_route_to_gateway(const rt_stripe *stripe) {
  const rt_nodes *group = stripe->group;
  int gateway = rt_gateway(stripe, group->own_node);
  bool is_own = gateway == stripe->draft->routing->rank;
  int64_t place = is_own ? stripe->draft->places++ : 0;
  int end = is_own ? group->starts[group->own_node + 1] : group->own + 1;
  const rt_link *previous = NULL;
  for (int i = is_own ? group->starts[group->own_node] : group->own; i < end; i++)
    previous =
        rt_add_term(stripe, RT_INTO_RELAY, group->members[i].rank, gateway, i, 0, place, previous);
  return place;
}

static void rt_route_from_gateways(const rt_stripe *stripe, rt_hop hop, int receiver, int64_t from,
                                   int64_t to) {
  const rt_nodes *group = stripe->group;
  bool is_own = receiver == stripe->draft->routing->rank;
  int end = is_own ? group->node_count : group->own_node + 1;
  const rt_link *previous = NULL;
  for (int node = is_own ? 0 : (int)rd_max(0, group->own_node); node < end; node++)
    previous =
        rt_add_term(stripe, hop, rt_gateway(stripe, node), receiver, node, from, to, previous);
}

static void rt_route_stripe(const rt_stripe *stripe) {
  const rt_nodes *group = stripe->group;
  int64_t place = group->own >= 0 ? rt_route_to_gateway(stripe) : 0;
  if (stripe->end - stripe->begin == stripe->whole->region.cells || group->node_count <= 2) {
    rt_route_from_gateways(stripe, RT_OUT_OF_RELAY, stripe->receiver, place, 0);
    return;
  }
  int collector = rt_gateway(stripe, (int)(stripe->number / group->least % group->node_count));
  int64_t total = collector == stripe->draft->routing->rank ? stripe->draft->places++ : 0;
  rt_route_from_gateways(stripe, RT_BETWEEN_RELAYS, collector, place, total);
  rt_add_term(stripe, RT_OUT_OF_RELAY, collector, stripe->receiver, 0, total, 0, NULL);
}

static void rt_route_stripes(rt_relay_draft *draft, const rt_nodes *group, const rt_link *whole,
                             int receiver) {
  const rt_routing *routing = draft->routing;
  int64_t cells = whole->region.cells;
  int64_t count = rd_min(group->count, rd_ceil_divide(redist_mesh_size(routing->from->mesh),
                                                      redist_mesh_size(routing->to->mesh)));
  count = rd_min(count, UINT32_MAX / routing->network->size); /* So that a key has 32 bits. */
  int64_t length = rd_max(rd_ceil_divide(cells, count),
                          rd_ceil_divide(RD_SMALL_LINK_BYTES, whole->region.element_size));
  rt_stripe stripe = {.draft = draft,
                      .group = group,
                      .whole = whole,
                      .receiver = receiver,
                      .home = rt_place_of(routing, group, receiver),
                      .count = count};
  for (; stripe.end < cells; stripe.number++) {
    stripe.begin = stripe.end;
    stripe.end = rd_min(cells, stripe.begin + length);
    rt_route_stripe(&stripe);
  }
}

/* The group that sends a chain of terms. `last` is a receive or a local link. */
static int rt_group_of_chain(const rt_routing *routing, const rt_link *last, rt_nodes *group) {
  int *ranks = RT_NEW(routing->scratch, int, last->term + 1);
  if (!ranks)
    return RT_ERROR_NO_MEMORY;
  for (const rt_link *link = last; link; link = link->previous)
    ranks[link->term] = link->peer;
  return rt_sort_by_node(routing, ranks, (int)last->term + 1, group);
}

static bool rt_gains_from_gateways(const rt_routing *routing, const rt_nodes *group,
                                   const rt_link *whole) {
  if (routing->task->has_tree &&
      rt_is_thinly_spread(group, whole->region.cells * whole->region.element_size))
    return false;
  for (int node = 0; node < group->node_count; node++)
    if (group->starts[node + 1] - group->starts[node] > 1 &&
        rt_is_far(routing, group->members[group->starts[node]].rank))
      return true;
  return false;
}

/* Sets `gains` if a chain that this rank receives does. With `routes`, it routes those of other
 * groups than its own. */
static int rt_visit_chains(rt_relay_draft *draft, bool routes, int64_t *gains) {
  const rt_routing *routing = draft->routing;
  const rt_transfer *direct = routing->task->phases[0];
  int64_t last_term = rd_digits_product(&routing->sides[RT_FROM].term) - 1;
  const rt_links *lists[2] = {&direct->local, &direct->remote[RT_TO]};
  for (int list = 0; list < 2; list++)
    for (int i = 0; i < lists[list]->count; i++) {
      const rt_link *link = lists[list]->items[i];
      if (link->term != last_term)
        continue;
      rt_nodes group;
      RT_TRY(rt_group_of_chain(routing, link, &group));
      *gains |= rt_gains_from_gateways(routing, &group, link);
      if (routes && group.own < 0)
        rt_route_stripes(draft, &group, link, routing->rank);
    }
  return RT_OK;
}

/* All members of a group have links with the same cells to the same receivers. */
static int rt_route_own_group(rt_relay_draft *draft) {
  rt_routing *routing = draft->routing;
  const rt_transfer *direct = routing->task->phases[0];
  int count, *ranks = rt_list_terms(routing, &count);
  rt_nodes group;
  RT_TRY(ranks ? rt_sort_by_node(routing, ranks, count, &group) : RT_ERROR_NO_MEMORY);
  const rt_links *lists[2] = {&direct->local, &direct->remote[RT_FROM]};
  for (int list = 0; list < 2; list++)
    for (int i = 0; i < lists[list]->count; i++)
      rt_route_stripes(draft, &group, lists[list]->items[i], lists[list]->items[i]->peer);
  return draft->status;
}

static int rt_replace_direct_links(const rt_relay_draft *draft, int64_t window) {
  rt_routing *routing = draft->routing;
  rt_task *task = routing->task;
  task->phase_count = 0;
  RT_TRY(rt_take_legs(draft, window, window));
  for (int phase = 0; phase < task->phase_count; phase++)
    RT_TRY(rt_transfer_fold(routing->pool, task->phases[phase], &task->element, 1,
                            routing->sides[RT_FROM].reduction));
  return RT_OK;
}

RT_API int rt_combine_in_nodes(rt_routing *routing) {
  rt_relay_draft draft = {.routing = routing};
  int64_t facts[2] = {RT_OK, false};
  facts[0] = rt_place(routing->scratch, routing->from, routing->to, routing->sides);
  if (facts[0] == RT_OK && rt_may_combine_in_any_order(routing, 1))
    facts[0] = rt_visit_chains(&draft, false, &facts[1]);
  RT_TRY(rt_vote(routing, facts, 2));
  if (!facts[1])
    return RT_OK;
  int status = rt_visit_chains(&draft, true, &facts[1]);
  status = status == RT_OK ? rt_route_own_group(&draft) : status;
  int64_t needs[3] = {status, draft.places, draft.longest};
  RT_TRY(rt_vote(routing, needs, 3));
  int64_t most = routing->relay_limit / routing->task->element->size / needs[1];
  if (most == 0)
    return RT_OK;
  int64_t window = rd_ceil_divide(needs[2], rd_ceil_divide(needs[2], most));
  return rt_vote(routing, &(int64_t){rt_replace_direct_links(&draft, window)}, 1);
}
