#include "runtime/nodes/relay.h"

#include "support/checked.h"

struct rt_draft_leg {
  rt_link *link;
  rt_hop hop;
  int sender, receiver;
  rt_draft_leg *next;
};

RT_API int rt_vote(const rt_routing *routing, int64_t *facts, int count) {
  RT_TRY(RT_MPI(
      MPI_Allreduce(MPI_IN_PLACE, facts, count, MPI_INT64_T, MPI_MAX, routing->network->comm)));
  return (int)facts[0];
}

RT_API rt_link *rt_add_leg(rt_relay_draft *draft, rt_hop hop, const rt_link *whole, int sender,
                           int receiver, int64_t term, rt_leg leg) {
  const rt_routing *routing = draft->routing;
  if (sender != routing->rank && receiver != routing->rank)
    return NULL;
  rt_draft_leg *entry = RT_NEW(routing->scratch, rt_draft_leg, 1);
  rt_link *link = RT_NEW(routing->pool, rt_link, 1);
  rt_leg *kept = RT_NEW(routing->pool, rt_leg, 1);
  if (!entry || !link || !kept) {
    draft->status = RT_ERROR_NO_MEMORY;
    return NULL;
  }
  *kept = leg;
  if (hop != RT_BETWEEN_RELAYS)
    kept->places[hop == RT_INTO_RELAY ? RT_FROM : RT_TO] = RT_IN_TILE;
  *link = (rt_link){.region = {.element_size = whole->region.element_size},
                    .copy = whole->copy,
                    .leg = kept,
                    .term = term};
  *entry = (rt_draft_leg){link, hop, sender, receiver, draft->legs};
  draft->legs = entry;
  draft->counts[hop]++;
  draft->longest = rd_max(draft->longest, leg.end - leg.begin);
  return link;
}

RT_API int rt_take_legs(const rt_relay_draft *draft, int64_t place_cells, int64_t window) {
  static const rt_memory stops[RT_HOP_COUNT + 1] = {RT_SOURCE, RT_RELAY, RT_RELAY, RT_RESULT};
  rt_routing *routing = draft->routing;
  rt_task *task = routing->task;
  int64_t place_bytes = place_cells * task->element->size;
  rt_transfer *hops[RT_HOP_COUNT];
  for (int hop = 0; hop < RT_HOP_COUNT; hop++) {
    hops[hop] = rt_add_phase(routing, draft->counts[hop], draft->counts[hop]);
    if (!hops[hop])
      return RT_ERROR_NO_MEMORY;
    hops[hop]->memories[RT_FROM] = stops[hop];
    hops[hop]->memories[RT_TO] = stops[hop + 1];
    hops[hop]->window = window;
  }
  for (const rt_draft_leg *entry = draft->legs; entry; entry = entry->next) {
    rt_leg *leg = entry->link->leg;
    for (rt_side side = RT_FROM; side <= RT_TO; side++)
      leg->places[side] *= leg->places[side] == RT_IN_TILE ? 1 : place_bytes;
    rt_link_rewind(entry->link, 0, window);
    rt_transfer_add(hops[entry->hop], entry->link, routing->rank, entry->sender, entry->receiver);
  }
  task->in_bands = false; /* A round takes cells of every band. */
  task->rounds = rd_ceil_divide(draft->longest, window);
  task->relay_bytes = draft->places * place_bytes;
  return RT_OK;
}
