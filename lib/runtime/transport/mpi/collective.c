/* Checks that the proposals fit together, finds their communicators, and stages the calls. */
#include "runtime/transport/mpi/collective.h"

#include <limits.h>

#include "runtime/transport/mpi/link_types.h"
#include "runtime/transport/mpi/signature.h"
#include "support/checked.h"

/* For each link. Every call waits for a round trip, so a network wants them large. */
enum { RT_STAGED_CALL_BYTES = 2 << 20, RT_BOUNDED_CALL_BYTES = 512 << 10 };

static uint64_t rt_mix(uint64_t hash, int value) {
  hash = (hash ^ (uint32_t)value) * 0x9E3779B97F4A7C15U;
  hash = (hash ^ hash >> 29) * 0xBF58476D1CE4E5B9U;
  return hash ^ hash >> 32;
}

static uint64_t rt_hash_ranks(int a, int b, int c) {
  return rt_mix(rt_mix(rt_mix(UINT64_MAX, a), b), c);
}

/* Gives a fingerprint of the partition, or 0 if there is nothing to gain from it or a link leaves
 * its group. Each end of a link hashes it with its own leader, so the others cancel out. */
static int rt_survey_groups(const rt_transfer *transfer, const rt_group *group,
                            uint64_t *fingerprint) {
  const rt_network *network = transfer->network;
  int rank = network->rank, leader = group->leader;
  enum { RT_PARTITION, RT_STRAYS, RT_MESSAGES, RT_REROUTED, RT_SURVEY };
  uint64_t own[RT_SURVEY] = {rt_hash_ranks(rank, transfer->channel->number, leader), 0, 0,
                             transfer->is_rerouted},
           sums[RT_SURVEY];
  for (rt_side side = RT_FROM; side <= RT_TO; side++)
    for (int i = 0; i < transfer->remote[side].count; i++) {
      int peer = transfer->remote[side].items[i]->peer;
      own[RT_STRAYS] +=
          side == RT_FROM ? rt_hash_ranks(rank, peer, leader) : -rt_hash_ranks(peer, rank, leader);
      own[RT_MESSAGES] += !transfer->remote[side].items[i]->is_near;
    }
  RT_TRY(RT_MPI(MPI_Allreduce(own, sums, RT_SURVEY, MPI_UINT64_T, MPI_SUM, network->comm)));
  *fingerprint = sums[RT_STRAYS] == 0 && sums[RT_REROUTED] == 0 && sums[RT_MESSAGES] > 0
                     ? sums[RT_PARTITION]
                     : 0;
  return RT_OK;
}

/* Steps with the same groups and channel share their communicators. */
static int rt_find_subcomm(rt_network *network, uint64_t fingerprint, rt_group *group) {
  int index = 0;
  while (index < network->subcomm_count && network->subcomms[index].fingerprint != fingerprint)
    index++;
  group->comm = MPI_COMM_NULL;
  if (fingerprint == 0 || index == RT_MOST_SUBCOMMS)
    return RT_OK;
  if (index == network->subcomm_count) {
    RT_TRY(RT_MPI(MPI_Comm_split(network->comm, group->leader < 0 ? MPI_UNDEFINED : group->leader,
                                 group->leader != network->rank, &network->subcomms[index].comm)));
    network->subcomms[network->subcomm_count++].fingerprint = fingerprint;
  }
  group->comm = network->subcomms[index].comm;
  return RT_OK;
}

static int64_t rt_count_links(const rt_group *group, rt_side side) {
  int64_t count = 0;
  for (int i = 0; i < group->links[side].count; i++)
    count += group->links[side].items[i] != NULL;
  return count;
}

/* A side is passed to MPI where it lies if its links are dense and an int can reach them.
 * Gives the cells of its largest link. */
static int64_t rt_choose_staging(const rt_transfer *transfer, rt_group *group, rt_side side) {
  int64_t largest = 0, offset;
  for (int i = 0; i < group->links[side].count; i++) {
    const rt_link *link = group->links[side].items[i];
    if (!link)
      continue;
    largest = rd_max(largest, link->region.cells);
    if (!rt_link_is_dense(link, side, &offset) ||
        (group->links[side].count > 1 && offset / link->region.element_size + link->region.cells >
                                             INT_MAX / transfer->wire->repeats))
      group->staged[side] = true;
  }
  return largest;
}

/* Collective over the group. Leaves the chunk 0 if the task is to fall back. */
static int rt_agree_in_group(const rt_transfer *transfer, rt_group *group) {
  const rt_network *network = transfer->network;
  int size;
  MPI_Comm_size(group->comm, &size);
  MPI_Comm_rank(group->comm, &group->member);
  enum {
    RT_MISFIT,
    RT_BEYOND_NODE,
    RT_LARGEST,
    RT_STAGED,
    RT_WIDEST,
    RT_UNTYPED,
    RT_LOCAL,
    RT_FACTS
  };
  int64_t own[RT_FACTS], most[RT_FACTS];
  own[RT_MISFIT] = group->misfit || (group->size > 0 && group->size != size);
  own[RT_BEYOND_NODE] = 0;
  for (rt_side side = RT_FROM; side <= RT_TO; side++)
    for (int i = 0; i < transfer->remote[side].count; i++)
      own[RT_BEYOND_NODE] |= !transfer->remote[side].items[i]->is_near;
  own[RT_LARGEST] = rd_max(rt_choose_staging(transfer, group, RT_FROM),
                           rt_choose_staging(transfer, group, RT_TO));
  own[RT_STAGED] = group->staged[RT_FROM] || group->staged[RT_TO];
  own[RT_WIDEST] = rd_max(1, rd_max(rt_count_links(group, RT_FROM), rt_count_links(group, RT_TO)));
  own[RT_UNTYPED] = !group->typed;
  own[RT_LOCAL] = transfer->local.count > 0 ? transfer->local.items[0]->region.cells : 0;
  RT_TRY(RT_MPI(MPI_Allreduce(own, most, RT_FACTS, MPI_INT64_T, MPI_MAX, group->comm)));
  group->size = size;
  group->largest = most[RT_LARGEST];
  int64_t bytes = INT_MAX / most[RT_WIDEST], element_size = group->cell_bytes;
  group->has_local_work =
      !group->carries_local && most[RT_LOCAL] > RT_LOCAL_PIECE_BYTES / element_size;
  if (group->gapless && (most[RT_STAGED] || rt_message_cells(element_size, bytes) < group->largest))
    group->staged[RT_TO] = true;
  if (most[RT_STAGED] || group->staged[RT_TO] || group->bounded)
    bytes = rd_min(group->bounded ? RT_BOUNDED_CALL_BYTES : RT_STAGED_CALL_BYTES,
                   network->staging_limit / most[RT_WIDEST]);
  if (!most[RT_MISFIT] && most[RT_BEYOND_NODE] && bytes >= element_size)
    group->chunk = rd_min(group->largest, rt_message_cells(element_size, bytes));
  group->typed = group->chunk > 0 && most[RT_STAGED] && !most[RT_UNTYPED] &&
                 rt_types_are_worth_trying(network, element_size, group->largest, group->chunk);
  return RT_OK;
}

static int rt_group_agree(rt_transfer *transfer) {
  rt_group *group = (rt_group *)transfer->proposal;
  uint64_t fingerprint = 0;
  RT_TRY(rt_survey_groups(transfer, group, &fingerprint));
  RT_TRY(rt_find_subcomm(transfer->network, fingerprint, group));
  if (group->comm != MPI_COMM_NULL)
    RT_TRY(rt_agree_in_group(transfer, group));
  if (group->chunk == 0)
    transfer->proposal = NULL;
  for (rt_side side = RT_FROM; side <= RT_TO; side++)
    for (int i = 0; i < transfer->remote[side].count; i++)
      transfer->remote[side].items[i]->chunk = group->chunk;
  return RT_OK;
}

static int rt_group_take(rt_pool *pool, rt_transfer *transfer) {
  rt_group *group = (rt_group *)transfer->proposal;
  rt_transfer_add_carrier(transfer, rt_collective_transport(), &group->carrier);
  group->type = transfer->wire->type;
  if (group->carries_local)
    transfer->local.count = 0;
  if (group->typed)
    rt_transfer_admit(transfer, &transfer->contest, RT_WAY_TYPED);
  for (rt_side side = RT_FROM; side <= RT_TO; side++) {
    for (int i = 0; i < transfer->remote[side].count; i++) {
      rt_link *link = transfer->remote[side].items[i];
      if (group->staged[RT_FROM] && rt_link_may_stream(link, group->chunk))
        rt_transfer_admit(transfer, &transfer->contest, RT_WAY_STREAMED);
      if (group->typed)
        RT_TRY(rt_link_make_types(pool, transfer, link, side, false));
    }
    int64_t bytes = side == RT_TO ? group->scratch_bytes : 0;
    if (group->staged[side])
      bytes = rt_count_links(group, side) * group->chunk * group->cell_bytes;
    transfer->channel->needed_bytes[side] = rd_max(transfer->channel->needed_bytes[side], bytes);
  }
  return RT_OK;
}

static int64_t rt_cells_in_call(const rt_group *group, const rt_link *link, int64_t first) {
  return link ? rd_max(0, rd_min(group->chunk, link->region.cells - first)) : 0;
}

static bool rt_packs(const rt_group *group, rt_side side) {
  return group->staged[side] && group->carrier.transfer->way != RT_WAY_TYPED;
}

/* Sets one side's arguments for the chunk at `first` to the links' own datatypes. */
static void rt_lay_out_types(rt_group *group, rt_side side, int64_t first, char *tile) {
  group->buffers[side] = tile;
  for (int i = 0; i < group->links[side].count; i++) {
    const rt_link *link = group->links[side].items[i];
    bool moves = rt_cells_in_call(group, link, first) > 0;
    group->counts[side][i] = moves;
    group->offsets[side][i] = 0;
    group->types[side][i] = moves ? link->types[first / group->chunk] : group->type;
  }
}

/* Sets one side's arguments for the chunk at `first`. Staged cells follow one another. */
static void rt_lay_out_call(rt_group *group, rt_side side, int64_t first, char *tile) {
  const rt_transfer *transfer = group->carrier.transfer;
  if (group->typed && !rt_packs(group, side)) {
    rt_lay_out_types(group, side, first, tile);
    return;
  }
  int64_t size = group->cell_bytes, staged_cells = 0;
  group->buffers[side] = transfer->channel->staging[side];
  for (int i = 0; i < group->links[side].count; i++) {
    const rt_link *link = group->links[side].items[i];
    int64_t cells = rt_cells_in_call(group, link, first), start = staged_cells, offset;
    if (group->staged[side]) {
      staged_cells += cells;
    } else if (cells > 0) {
      rt_copy_stretch(link->copy, side, first, &offset);
      start = group->links[side].count > 1 ? offset / size : 0;
      group->buffers[side] = tile + offset - start * size;
    }
    group->counts[side][i] = (int)(cells * transfer->wire->repeats);
    group->offsets[side][i] = (int)(start * (group->typed ? size : transfer->wire->repeats));
    if (group->typed)
      group->types[side][i] = group->type;
  }
}

/* Packs the sends, or unpacks the receives. */
static void rt_stage_call(const rt_group *group, rt_side side, int64_t first) {
  const rt_transfer *transfer = group->carrier.transfer;
  char *packed = group->buffers[side];
  for (int i = 0; rt_packs(group, side) && i < group->links[side].count; i++) {
    rt_link *link = group->links[side].items[i];
    int64_t cells = rt_cells_in_call(group, link, first);
    if (cells > 0 && side == RT_FROM)
      rt_link_pack(link, transfer->way, transfer->from, packed, first, cells);
    else if (cells > 0)
      rt_copy_unpack(link->copy, packed, *transfer->to, first, cells);
    packed += cells * group->cell_bytes;
  }
}

static int rt_group_begin(rt_carrier *carrier) {
  rt_group *group = (rt_group *)carrier;
  group->first = 0;
  group->is_posted = false;
  carrier->open = 1;
  return RT_OK;
}

/* Libraries tune their blocking collectives far better, so those serve wherever nothing else could
 * move meanwhile. Every member comes to the same choice, as MPI demands. */
static int rt_group_post(rt_group *group) {
  rt_transfer *transfer = group->carrier.transfer;
  rt_lay_out_call(group, RT_FROM, group->first, (char *)*transfer->from);
  rt_lay_out_call(group, RT_TO, group->first, *transfer->to);
  rt_stage_call(group, RT_FROM, group->first);
  transfer->pace = (double)(group->first + group->chunk) / (double)group->largest;
  bool blocks = transfer->mode == RT_BLOCKING && transfer->network->channel_count == 1 &&
                !group->has_local_work;
  group->is_posted = true;
  group->request = MPI_REQUEST_NULL;
  double start = rt_wait_begins(transfer->network, blocks);
  RT_TRY(RT_MPI(group->call(group, blocks ? NULL : &group->request)));
  rt_wait_ends(transfer->network, start);
  return RT_OK;
}

static int rt_group_advance(rt_carrier *carrier, rt_side side, bool *moved) {
  rt_group *group = (rt_group *)carrier;
  if (side == RT_FROM && !group->is_posted) {
    *moved = true;
    return rt_group_post(group);
  }
  if (side == RT_FROM || !group->is_posted || group->request != MPI_REQUEST_NULL)
    return RT_OK;
  if (group->finish_call)
    group->finish_call(group);
  rt_stage_call(group, RT_TO, group->first);
  group->first += group->chunk;
  group->is_posted = false;
  carrier->open = group->first < group->largest;
  *moved = true;
  return RT_OK;
}

static int rt_group_poll(rt_carrier *carrier, bool waits, bool *moved) {
  MPI_Request *request = &((rt_group *)carrier)->request;
  int is_complete = 1;
  /* NOLINTNEXTLINE(clang-analyzer-optin.mpi.MPI-Checker): rt_group_post has started it. */
  RT_TRY(RT_MPI(waits ? MPI_Wait(request, MPI_STATUS_IGNORE)
                      : MPI_Test(request, &is_complete, MPI_STATUS_IGNORE)));
  *moved |= is_complete;
  return RT_OK;
}

RT_API const rt_transport *rt_collective_transport(void) {
  static const rt_transport transport = {rt_group_agree,   rt_group_take, rt_group_begin,
                                         rt_group_advance, rt_group_poll, false};
  return &transport;
}
