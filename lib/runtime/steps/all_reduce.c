/* Each member combines one part of the tile and then shares it; for few cells, each combines all.
 * Between nodes it is MPI_Allreduce where that is exact, else MPI_Allgather for few cells. */
#include "runtime/steps/all_reduce.h"

#include <string.h>

#include "runtime/engine/fold.h"
#include "runtime/nodes/parts.h"
#include "runtime/steps/reduction.h"
#include "support/checked.h"

enum { RT_SMALL_REDUCTION_BYTES = 16 << 10, RT_LEAST_PART_BYTES = 4 << 10 };

/* A phase in which the owners combine their parts. After the first, their own terms are in place.
 */
static int rt_route_combining(const rt_flat_group *flat) {
  rt_routing *routing = flat->routing;
  bool is_first = routing->task->phase_count == 0;
  rt_transfer *transfer = rt_add_phase(routing, flat->count, 1);
  if (!transfer)
    return RT_ERROR_NO_MEMORY;
  const rt_link *previous = NULL;
  for (int other = 0; other < flat->count; other++) {
    rt_link *sent = NULL, *received = NULL;
    if (other != flat->own)
      RT_TRY(rt_add_part(flat, routing->rank, flat->ranks[other], other, &sent));
    if (other != flat->own || is_first)
      RT_TRY(rt_add_part(flat, flat->ranks[other], routing->rank, flat->own, &received));
    if (sent)
      sent->term = flat->own;
    if (received) {
      received->term = other;
      received->previous = previous;
      received->combines = !is_first;
      previous = received;
    }
  }
  return is_first ? rt_fold_terms(routing)
                  : rt_transfer_fold(routing->pool, transfer, &routing->task->element, 1,
                                     routing->sides[RT_FROM].reduction);
}

/* Each node combines its terms first. The owners of one part on all nodes then reduce it together.
 */
static int rt_route_through_nodes(const rt_flat_group *all, const rt_nodes *nodes) {
  rt_flat_group near, far;
  RT_TRY(rt_split_by_node(all->routing, nodes, nodes->own_node,
                          nodes->own - nodes->starts[nodes->own_node], all->cells, &near, &far));
  RT_TRY(rt_route_combining(&near));
  RT_TRY(rt_route_combining(&far));
  RT_TRY(rt_route_sharing(&far));
  return rt_route_sharing(&near);
}

static int rt_call_all_reduce(const rt_group *group, MPI_Request *request) {
  return RT_CALL_MPI(RT_ALL_REDUCE_CALL, request, group->buffers[RT_FROM], group->buffers[RT_TO],
                     group->counts[RT_FROM][0], group->type, group->operation, group->comm);
}

static int64_t rt_cells_of_call(const rt_group *group) {
  return group->counts[RT_FROM][0] / group->carrier.transfer->wire->repeats;
}

static void rt_finish_all_reduce(const rt_group *group) {
  rt_unify_nans(group->carrier.transfer->combiners, group->buffers[RT_TO], rt_cells_of_call(group));
}

static int rt_gather_terms(const rt_group *group, MPI_Request *request) {
  int count = group->counts[RT_FROM][0];
  return RT_CALL_MPI(RT_ALL_GATHER_CALL, request, group->buffers[RT_FROM], count, group->type,
                     group->carrier.transfer->channel->staging[RT_TO], count, group->type,
                     group->comm);
}

static void rt_combine_gathered_terms(const rt_group *group) {
  const rt_transfer *transfer = group->carrier.transfer;
  const char *terms = transfer->channel->staging[RT_TO];
  int64_t cells = rt_cells_of_call(group), bytes = cells * group->cell_bytes;
  memcpy(group->buffers[RT_TO], terms, (size_t)bytes);
  for (int term = 1; term < group->size; term++)
    rt_combine(transfer->combiners, group->buffers[RT_TO], terms + term * bytes, cells);
}

/* MPI_Allgather gives the tiles by rank, and they must be combined by term. */
static bool rt_can_gather_terms(const rt_flat_group *flat) {
  for (int term = 1; term < flat->count; term++)
    if (flat->ranks[term] < flat->ranks[term - 1])
      return false;
  return flat->count > 2 && flat->routing->bytes <= RT_SMALL_REDUCTION_BYTES / flat->count;
}

static int rt_propose_all_reduce(const rt_flat_group *flat) {
  rt_routing *routing = flat->routing;
  rt_group *group = rt_group_of_terms(routing, rt_call_all_reduce);
  if (!group)
    return RT_ERROR_NO_MEMORY;
  group->finish_call = rt_finish_all_reduce;
  rt_propose_mpi_reduction(routing, group, flat->count);
  if (group->misfit && rt_can_gather_terms(flat)) {
    group->misfit = false;
    group->call = rt_gather_terms;
    group->finish_call = rt_combine_gathered_terms;
    group->scratch_bytes = flat->count * routing->bytes;
  }
  if (flat->cells == 0) {
    group->leader = -1;
    return RT_OK;
  }
  rt_link *whole = rt_flat_link(routing, 0, flat->cells);
  if (!whole)
    return RT_ERROR_NO_MEMORY;
  group->links[RT_FROM].count = group->links[RT_TO].count = 1;
  group->links[RT_FROM].items[0] = group->links[RT_TO].items[0] = whole;
  return RT_OK;
}

RT_API int rt_all_reduce_method(rt_routing *routing) {
  RT_TRY(rt_route_place(routing));
  const rt_placement *from = &routing->sides[RT_FROM];
  if (!rt_same_tiles(routing->sides)) {
    RT_TRY(rt_route_links(routing, RT_ALIGNED));
    return rt_fold_terms(routing);
  }
  int64_t size = routing->task->element->size;
  rt_flat_group flat = {.routing = routing, .cells = routing->bytes / size};
  flat.ranks = rt_list_terms(routing, &flat.count);
  if (!flat.ranks)
    return RT_ERROR_NO_MEMORY;
  flat.own = (int)rd_digits_value(&from->term, rd_max(0, rt_position_of(from, routing->rank)));
  flat.owners = flat.count;
  bool is_large = flat.count > 2 && routing->bytes > RT_SMALL_REDUCTION_BYTES / flat.count;
  if (is_large)
    flat.part = rd_max(rd_ceil_divide(flat.cells, flat.count), RT_LEAST_PART_BYTES / size + 1);
  rt_nodes nodes = {0};
  if (routing->nodes && routing->bytes > RT_SMALL_REDUCTION_BYTES &&
      rt_may_combine_in_any_order(routing, flat.count))
    RT_TRY(rt_sort_by_node(routing, flat.ranks, flat.count, &nodes));
  RT_TRY(nodes.shares ? rt_route_through_nodes(&flat, &nodes) : rt_route_combining(&flat));
  RT_TRY(!nodes.shares && is_large ? rt_route_sharing(&flat) : RT_OK);
  RT_TRY(rt_propose_all_reduce(&flat));
  ((rt_group *)routing->task->phases[0]->proposal)->misfit |= nodes.shares;
  return RT_OK;
}
