/* Each member combines one part of the tile and then shares it; for few cells, each combines all.
 * Between nodes it is MPI_Allreduce where that is exact, else MPI_Allgather for few cells. */
#include "runtime/steps/all_reduce.h"

#include <string.h>

#include "runtime/steps/reduction.h"
#include "support/checked.h"

enum { RT_SMALL_REDUCTION_BYTES = 16 << 10, RT_LEAST_PART_BYTES = 4 << 10 };

/* Cells [first, first + count) of a tile, in the same place on both sides. */
static rt_link *rt_flat_link(rt_routing *routing, int64_t first, int64_t count) {
  int64_t size = routing->task->element->size;
  rt_piece *piece = RT_NEW(routing->pool, rt_piece, 1);
  rt_span *span = RT_NEW(routing->pool, rt_span, 1);
  if (!piece || !span)
    return NULL;
  *piece = (rt_piece){1, count, {first, first}, {count, count}};
  *span = (rt_span){1, piece, count, {size, size}};
  return rt_link_create(routing->pool, &(rt_region){1, span, size, count}, 0);
}

/* The group, by term, and how it cuts a tile. */
typedef struct {
  rt_routing *routing;
  const int *ranks;
  int count, own;
  int64_t cells, part; /* A part of 0 means that each member combines all cells. */
} rt_flat_group;

/* Adds the link that carries the part of member `owner`, unless that is empty. */
static int rt_add_part(const rt_flat_group *flat, int phase, int sender, int receiver, int owner,
                       const rt_link **previous) {
  int64_t first = owner * flat->part;
  int64_t count = flat->part > 0 ? rd_min(flat->part, flat->cells - first) : flat->cells;
  if (count <= 0)
    return RT_OK;
  rt_link *link = rt_flat_link(flat->routing, first, count);
  if (!link)
    return RT_ERROR_NO_MEMORY;
  rt_transfer_add(flat->routing->task->phases[phase], link, flat->routing->rank,
                  flat->ranks[sender], flat->ranks[receiver]);
  link->term = phase == 0 ? sender : 0;
  if (previous) {
    link->previous = *previous;
    *previous = link;
  }
  return RT_OK;
}

static int rt_route_parts(const rt_flat_group *flat) {
  rt_routing *routing = flat->routing;
  int64_t most[2] = {flat->count, flat->count};
  for (; routing->task->phase_count < (flat->part > 0 ? 2 : 1); routing->task->phase_count++) {
    routing->task->phases[routing->task->phase_count] =
        rt_transfer_create(flat->routing->pool, most, 1);
    if (!routing->task->phases[routing->task->phase_count])
      return RT_ERROR_NO_MEMORY;
  }
  const rt_link *previous = NULL;
  for (int other = 0; other < flat->count; other++) {
    RT_TRY(rt_add_part(flat, 0, other, flat->own, flat->own, &previous));
    if (other == flat->own)
      continue;
    RT_TRY(rt_add_part(flat, 0, flat->own, other, other, NULL));
    if (flat->part == 0)
      continue;
    RT_TRY(rt_add_part(flat, 1, flat->own, other, flat->own, NULL));
    RT_TRY(rt_add_part(flat, 1, other, flat->own, other, NULL));
  }
  return rt_fold_terms(routing);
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
  if (flat.count > 2 && routing->bytes > RT_SMALL_REDUCTION_BYTES / flat.count)
    flat.part = rd_max(rd_ceil_divide(flat.cells, flat.count), RT_LEAST_PART_BYTES / size + 1);
  RT_TRY(rt_route_parts(&flat));
  return rt_propose_all_reduce(&flat);
}
