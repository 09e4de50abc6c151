/* Only a receiver knows who else on a sender's node has cells for it, so it sends each a manifest.
 * The gateway is one of the senders, since no other rank need run the step. */
#include "runtime/nodes/bundles.h"

#include "runtime/nodes/members.h"
#include "runtime/nodes/relay.h"
#include "support/checked.h"

enum { RT_MOST_BUNDLED_LINKS = 32 };

/* The links of one bundle. */
typedef struct {
  int count, senders[RT_MOST_BUNDLED_LINKS], cells[RT_MOST_BUNDLED_LINKS];
} rt_manifest;

typedef struct {
  rt_relay_draft draft;
  rt_links far[2];           /* The receives are in the order of their nodes. */
  rt_manifest *manifests[2]; /* One for each far send, and one for each bundle that arrives. */
  int bundle_count;
  MPI_Request *requests;
} rt_bundler;

static bool rt_has_only_small_links(const rt_routing *routing) {
  if (routing->task->phase_count != 1)
    return false;
  const rt_links *remote = routing->task->phases[0]->remote;
  for (rt_side side = RT_FROM; side <= RT_TO; side++)
    for (int i = 0; i < remote[side].count; i++)
      if (rt_is_far(routing, remote[side].items[i]->peer) && !rt_is_small(remote[side].items[i]))
        return false;
  return true;
}

static int rt_list_far_links(const rt_routing *routing, rt_side side, rt_links *far) {
  const rt_links *all = &routing->task->phases[0]->remote[side];
  int *peers = RT_NEW(routing->scratch, int, all->count);
  far->items = RT_NEW(routing->scratch, rt_link *, all->count);
  if (!peers || !far->items)
    return RT_ERROR_NO_MEMORY;
  for (int i = 0; i < all->count; i++)
    peers[i] = all->items[i]->peer;
  rt_nodes nodes;
  RT_TRY(rt_sort_by_node(routing, peers, all->count, &nodes));
  for (int i = 0; i < nodes.count; i++)
    if (rt_is_far(routing, nodes.members[i].rank))
      far->items[far->count++] = all->items[nodes.members[i].index];
  return RT_OK;
}

static int rt_write_manifests(rt_bundler *bundler) {
  const rt_routing *routing = bundler->draft.routing;
  for (rt_side side = RT_FROM; side <= RT_TO; side++) {
    RT_TRY(rt_list_far_links(routing, side, &bundler->far[side]));
    bundler->manifests[side] = RT_NEW(routing->scratch, rt_manifest, bundler->far[side].count);
  }
  bundler->requests = RT_NEW(routing->scratch, MPI_Request, bundler->far[RT_FROM].count);
  if (!bundler->manifests[RT_FROM] || !bundler->manifests[RT_TO] || !bundler->requests)
    return RT_ERROR_NO_MEMORY;
  rt_manifest *last = NULL;
  for (int i = 0; i < bundler->far[RT_TO].count; i++) {
    const rt_link *link = bundler->far[RT_TO].items[i];
    if (!last || last->count == RT_MOST_BUNDLED_LINKS ||
        routing->nodes[*last->senders] != routing->nodes[link->peer])
      last = &bundler->manifests[RT_TO][bundler->bundle_count++];
    last->senders[last->count] = link->peer;
    last->cells[last->count++] = (int)link->region.cells;
  }
  return RT_OK;
}

/* Every rank posts its receives first, so the sends may block. */
static int rt_swap_manifests(const rt_bundler *bundler) {
  const int words = sizeof(rt_manifest) / sizeof(int);
  MPI_Comm comm = bundler->draft.routing->network->comm;
  const rt_links *sends = &bundler->far[RT_FROM];
  for (int i = 0; i < sends->count; i++)
    RT_TRY(RT_MPI(MPI_Irecv(&bundler->manifests[RT_FROM][i], words, MPI_INT, sends->items[i]->peer,
                            RT_MANIFEST_TAG, comm, &bundler->requests[i])));
  for (int bundle = 0; bundle < bundler->bundle_count; bundle++) {
    const rt_manifest *manifest = &bundler->manifests[RT_TO][bundle];
    for (int i = 0; i < manifest->count; i++)
      RT_TRY(
          RT_MPI(MPI_Send(manifest, words, MPI_INT, manifest->senders[i], RT_MANIFEST_TAG, comm)));
  }
  for (int i = 0; i < sends->count; i++)
    RT_TRY(RT_MPI(MPI_Wait(&bundler->requests[i], MPI_STATUS_IGNORE)));
  return RT_OK;
}

/* `links` has the sender's one link to the receiver, or the receiver's from each sender. */
static void rt_route_bundle(rt_relay_draft *draft, const rt_manifest *manifest, int receiver,
                            rt_link *const *links) {
  int rank = draft->routing->rank, gateway = manifest->senders[rt_turn(receiver, manifest->count)];
  int64_t start = draft->places, place = start;
  for (int i = 0; i < manifest->count; place += manifest->cells[i++]) {
    rt_leg leg = {.end = manifest->cells[i], .places = {place, place}};
    if (rank == receiver)
      rt_add_leg(draft, RT_OUT_OF_RELAY, links[i], rank, rank, 0, leg);
    else
      rt_add_leg(draft, RT_INTO_RELAY, *links, manifest->senders[i], gateway, receiver, leg);
  }
  if (rt_add_leg(draft, RT_BETWEEN_RELAYS, *links, gateway, receiver, 0,
                 (rt_leg){.end = place - start, .places = {start, start}}))
    draft->places = place;
}

static void rt_route_bundles(rt_bundler *bundler) {
  rt_link *const *links = bundler->far[RT_FROM].items;
  for (int i = 0; i < bundler->far[RT_FROM].count; i++)
    rt_route_bundle(&bundler->draft, &bundler->manifests[RT_FROM][i], links[i]->peer, &links[i]);
  links = bundler->far[RT_TO].items;
  for (int i = 0; i < bundler->bundle_count; links += bundler->manifests[RT_TO][i++].count)
    rt_route_bundle(&bundler->draft, &bundler->manifests[RT_TO][i], bundler->draft.routing->rank,
                    links);
}

static void rt_keep_near_links(const rt_bundler *bundler) {
  rt_transfer *direct = bundler->draft.routing->task->phases[0];
  for (rt_side side = RT_FROM; side <= RT_TO; side++)
    for (int i = 0; i < bundler->far[side].count; i++)
      bundler->far[side].items[i]->peer = -1;
  rt_transfer_drop_links(direct);
  direct->proposal = NULL;
}

RT_API int rt_bundle_links(rt_routing *routing) {
  rt_bundler bundler = {.draft.routing = routing};
  enum { RT_STATUS, RT_IS_LARGE, RT_SAVED, RT_FACTS };
  int64_t facts[RT_FACTS] = {[RT_IS_LARGE] = !rt_has_only_small_links(routing)};
  facts[RT_STATUS] = facts[RT_IS_LARGE] ? RT_OK : rt_write_manifests(&bundler);
  facts[RT_SAVED] = routing->task->has_tree ? 0 : bundler.far[RT_TO].count - bundler.bundle_count;
  RT_TRY(rt_vote(routing, facts, RT_FACTS));
  if (facts[RT_IS_LARGE] || facts[RT_SAVED] == 0)
    return RT_OK;
  RT_TRY(rt_swap_manifests(&bundler));
  rt_route_bundles(&bundler);
  int64_t needs[2] = {bundler.draft.status, bundler.draft.places};
  RT_TRY(rt_vote(routing, needs, 2));
  if (needs[1] > routing->relay_limit / routing->task->element->size)
    return RT_OK;
  rt_keep_near_links(&bundler);
  return rt_vote(routing, &(int64_t){rt_take_legs(&bundler.draft, 1, needs[1])}, 1);
}
