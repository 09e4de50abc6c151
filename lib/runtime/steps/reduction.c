/* The first term is copied into the result, and each later one is combined with it there. */
#include "runtime/steps/reduction.h"

#include "support/checked.h"

enum { RT_FOLD_BYTES = 4 << 10 };

/* Cells that are not dense in their tile pass through a small buffer. */
static void rt_fold_cells(const rt_transfer *transfer, const rt_link *link, const void *packed,
                          const void *tile, int64_t count) {
  _Alignas(RT_CACHE_LINE) char buffers[2][RT_FOLD_BYTES];
  int64_t size = link->region.element_size, end = link->done + count, cells, offset;
  for (int64_t first = link->done; first < end; first += cells) {
    cells = rd_min(end - first, RT_FOLD_BYTES / size);
    const char *term = buffers[RT_FROM];
    if (packed)
      term = (const char *)packed + (first - link->done) * size;
    else if (rt_copy_stretch(link->copy, RT_FROM, first, &offset) >= cells)
      term = (const char *)tile + offset;
    else
      rt_copy_pack(link->copy, tile, buffers[RT_FROM], first, cells);
    if (rt_copy_stretch(link->copy, RT_TO, first, &offset) >= cells) {
      rt_combine(transfer->combiner, transfer->to + offset, term, cells);
      continue;
    }
    rt_copy_pack(link->reread, transfer->to, buffers[RT_TO], first, cells);
    rt_combine(transfer->combiner, buffers[RT_TO], term, cells);
    rt_copy_unpack(link->copy, buffers[RT_TO], transfer->to, first, cells);
  }
}

/* A copy that reads what the region writes. NULL if out of memory. */
static const rt_copy *rt_reread_region(rt_context *context, const rt_region *region) {
  rt_span *spans = RT_NEW(&context->scratch, rt_span, region->dim_count);
  if (!spans)
    return NULL;
  for (int d = 0; d < region->dim_count; d++) {
    spans[d] = region->spans[d];
    rt_piece *pieces = RT_NEW(&context->scratch, rt_piece, spans[d].piece_count);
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
  rt_region reread = *region;
  reread.spans = spans;
  return rt_copy_create(&context->pool, &reread, 0);
}

static int rt_prepare_rereads(rt_context *context, const rt_links *links) {
  for (int i = 0; i < links->count; i++) {
    rt_link *link = links->items[i];
    int64_t offset;
    if (!link->previous || rt_link_is_dense(link, RT_TO, &offset))
      continue;
    link->reread = rt_reread_region(context, &link->region);
    if (!link->reread)
      return RT_ERROR_NO_MEMORY;
  }
  return RT_OK;
}

RT_API int rt_fold_terms(rt_context *context, rt_task *task) {
  rt_transfer *transfer = task->phases[0];
  const rt_placement *from = &task->sides[RT_FROM];
  if (from->term.range == 1)
    return RT_OK;
  rt_combiner *combiner = RT_NEW(&context->pool, rt_combiner, 1);
  if (!combiner)
    return RT_ERROR_NO_MEMORY;
  if (task->step->order || task->step->element->size > RT_FOLD_BYTES ||
      !rt_combiner_init(combiner, task->step->element, from->reduction))
    return RT_ERROR_ARGUMENT;
  transfer->combiner = combiner;
  transfer->fold = rt_fold_cells;
  RT_TRY(rt_prepare_rereads(context, &transfer->local));
  return rt_prepare_rereads(context, &transfer->remote[RT_TO]);
}

RT_API int rt_route_reduction(rt_context *context, rt_task *task) {
  RT_TRY(rt_route_place(context, task));
  RT_TRY(rt_route_links(context, task, RT_ALIGNED));
  return rt_fold_terms(context, task);
}

RT_API int *rt_list_terms(rt_context *context, const rt_task *task, int *count) {
  const rt_placement *from = &task->sides[RT_FROM];
  int64_t position = rt_position_of(from, context->rank);
  *count = position < 0 ? 1 : (int)from->term.range;
  int *ranks = RT_NEW(&context->scratch, int, *count);
  for (int term = 0; ranks && term < *count; term++)
    ranks[term] = position < 0 ? context->rank : rt_term_holder(from, position, term);
  return ranks;
}

RT_API int rt_group_of_terms(rt_context *context, rt_task *task) {
  int count, *ranks = rt_list_terms(context, task, &count);
  return ranks ? rt_group_of_ranks(context, task, ranks, count) : RT_ERROR_NO_MEMORY;
}

/* Only operations that mean the same in MPI, and that implementations get right: Open MPI 4.1
 * saturates narrow sums, and both it and MPICH 4.0 compare some unsigned types as signed. */
static MPI_Op rt_mpi_operation(const redist_element *element, redist_reduction reduction) {
  const redist_element *scalar = element->kind == REDIST_COMPLEX ? element->component : element;
  if (scalar->bits != 8 * scalar->size || (scalar->size != 4 && scalar->size != 8))
    return MPI_OP_NULL;
  if (element->kind == REDIST_COMPLEX)
    return reduction == REDIST_SUM && scalar->kind == REDIST_FLOAT ? MPI_SUM : MPI_OP_NULL;
  bool is_signed = element->kind == REDIST_SIGNED;
  switch (reduction) {
  case REDIST_SUM:
    return MPI_SUM;
  case REDIST_PROD:
    return MPI_PROD;
  case REDIST_MIN:
    return is_signed ? MPI_MIN : MPI_OP_NULL;
  case REDIST_MAX:
    return is_signed ? MPI_MAX : MPI_OP_NULL;
  case REDIST_AND:
    return MPI_BAND;
  case REDIST_OR:
    return is_signed || element->kind == REDIST_UNSIGNED ? MPI_BOR : MPI_OP_NULL;
  case REDIST_XOR:
    return MPI_BXOR;
  default:
    return MPI_OP_NULL;
  }
}

RT_API void rt_propose_mpi_reduction(const rt_task *task, int copies) {
  rt_group *group = task->group;
  const redist_element *element = task->step->element;
  bool rounds = element->kind != REDIST_SIGNED && element->kind != REDIST_UNSIGNED;
  group->operation = rt_mpi_operation(element, task->sides[RT_FROM].reduction);
  group->misfit |= !task->phases[0]->fold || group->operation == MPI_OP_NULL ||
                   (rounds && task->sides[RT_TO].replica.range != copies);
  group->carries_local = true;
  group->bounded = true; /* MPI allocates buffers of the size of a call. */
}
