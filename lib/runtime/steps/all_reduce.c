/* Each member combines one part of the tile and then shares it; for few cells, each combines all.
 * Between nodes it is MPI_Allreduce where that is exact, else MPI_Allgather for few cells. */
#include "runtime/steps/all_reduce.h"

#include <string.h>

#include "runtime/steps/reduction.h"
#include "support/checked.h"

enum { RT_SMALL_REDUCTION_BYTES = 16 << 10, RT_LEAST_PART_BYTES = 4 << 10 };

/* Cells [first, first + count) of a tile, in the same place on both sides. */
static rt_link *rt_flat_link(rt_context *context, const rt_task *task, int64_t first,
                             int64_t count) {
  int64_t size = task->step->element->size;
  rt_piece *piece = RT_NEW(&context->pool, rt_piece, 1);
  rt_span *span = RT_NEW(&context->pool, rt_span, 1);
  if (!piece || !span)
    return NULL;
  *piece = (rt_piece){1, count, {first, first}, {count, count}};
  *span = (rt_span){1, piece, count, {size, size}};
  return rt_link_create(&context->pool, &(rt_region){1, span, size, count}, 0);
}

/* The group, by term, and how it cuts a tile. */
typedef struct {
  rt_context *context;
  rt_task *task;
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
  rt_link *link = rt_flat_link(flat->context, flat->task, first, count);
  if (!link)
    return RT_ERROR_NO_MEMORY;
  rt_transfer_add(flat->task->phases[phase], link, flat->context->rank, flat->ranks[sender],
                  flat->ranks[receiver]);
  link->term = phase == 0 ? sender : 0;
  if (previous) {
    link->previous = *previous;
    *previous = link;
  }
  return RT_OK;
}

static int rt_route_parts(const rt_flat_group *flat) {
  rt_task *task = flat->task;
  int64_t most[2] = {flat->count, flat->count};
  for (; task->phase_count < (flat->part > 0 ? 2 : 1); task->phase_count++) {
    task->phases[task->phase_count] = rt_transfer_create(&flat->context->pool, most, 1);
    if (!task->phases[task->phase_count])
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
  return rt_fold_terms(flat->context, task);
}

/* MPI_Allgather gives the tiles by rank, and they must be combined by term. */
static bool rt_can_gather_terms(const rt_flat_group *flat) {
  for (int term = 1; term < flat->count; term++)
    if (flat->ranks[term] < flat->ranks[term - 1])
      return false;
  return flat->count > 2 && flat->task->bytes <= RT_SMALL_REDUCTION_BYTES / flat->count;
}

static int rt_propose_all_reduce(const rt_flat_group *flat) {
  rt_context *context = flat->context;
  rt_task *task = flat->task;
  RT_TRY(rt_group_of_terms(context, task));
  rt_group *group = task->group;
  rt_propose_mpi_reduction(task, flat->count);
  if (group->misfit && rt_can_gather_terms(flat)) {
    group->misfit = false;
    group->operation = MPI_OP_NULL;
  }
  if (flat->cells == 0) {
    group->leader = -1;
    return RT_OK;
  }
  rt_link *whole = rt_flat_link(context, task, 0, flat->cells);
  if (!whole)
    return RT_ERROR_NO_MEMORY;
  group->links[RT_FROM].count = group->links[RT_TO].count = 1;
  group->links[RT_FROM].items[0] = group->links[RT_TO].items[0] = whole;
  return RT_OK;
}

static int rt_route_all_reduce(rt_context *context, rt_task *task) {
  RT_TRY(rt_route_place(context, task));
  const rt_placement *from = &task->sides[RT_FROM];
  if (!rt_same_tiles(task->sides)) {
    RT_TRY(rt_route_links(context, task, RT_ALIGNED));
    return rt_fold_terms(context, task);
  }
  int64_t size = task->step->element->size;
  rt_flat_group flat = {.context = context, .task = task, .cells = task->bytes / size};
  flat.ranks = rt_list_terms(context, task, &flat.count);
  if (!flat.ranks)
    return RT_ERROR_NO_MEMORY;
  flat.own = (int)rt_number_at(&from->term, rd_max(0, rt_position_of(from, context->rank)));
  if (flat.count > 2 && task->bytes > RT_SMALL_REDUCTION_BYTES / flat.count)
    flat.part = rd_max(rd_ceil_divide(flat.cells, flat.count), RT_LEAST_PART_BYTES / size + 1);
  RT_TRY(rt_route_parts(&flat));
  return rt_propose_all_reduce(&flat);
}

static int rt_gather_terms(const rt_task *task) {
  _Alignas(RT_CACHE_LINE) char terms[RT_SMALL_REDUCTION_BYTES];
  const rt_group *group = task->group;
  int count = group->counts[RT_FROM][0];
  int64_t cells = count / task->wire.repeats, bytes = cells * task->step->element->size;
  int result = MPI_Allgather(group->buffers[RT_FROM], count, group->type, terms, count, group->type,
                             group->comm);
  memcpy(group->buffers[RT_TO], terms, (size_t)bytes);
  for (int term = 1; term < group->size; term++)
    rt_combine(task->phases[0]->combiner, group->buffers[RT_TO], terms + term * bytes, cells);
  return result;
}

static int rt_call_all_reduce(const rt_task *task) {
  const rt_group *group = task->group;
  if (group->operation == MPI_OP_NULL)
    return rt_gather_terms(task);
  return MPI_Allreduce(group->buffers[RT_FROM], group->buffers[RT_TO], group->counts[RT_FROM][0],
                       group->type, group->operation, group->comm);
}

RT_API const rt_method *rt_all_reduce_method(void) {
  static const rt_method method = {rt_route_all_reduce, rt_group_connect};
  return &method;
}

RT_API int rt_all_reduce(rt_context *context, int step, const void *from, void *to) {
  const rt_task *task = context->tasks[step];
  RT_TRY(rt_group_run(context, task, rt_call_all_reduce, from, to));
  if (task->group && task->group->operation != MPI_OP_NULL)
    rt_unify_nans(task->phases[0]->combiner, to, task->bytes / task->step->element->size);
  return RT_OK;
}
