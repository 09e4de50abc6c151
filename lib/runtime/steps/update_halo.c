/* An exchange within one tile, which leaves out the cells that are already in their places. */
#include "runtime/steps/update_halo.h"

#include "runtime/nodes/fetch.h"

/* Sorts a span's pieces into those that stay in place and those that wrap round. */
static int rt_sort_pieces(rt_pool *pool, const rt_span *span, rt_span *fixed, rt_span *wrapped) {
  rt_piece *pieces = RT_NEW(pool, rt_piece, 2 * span->piece_count);
  if (!pieces)
    return RT_ERROR_NO_MEMORY;
  *fixed = *wrapped = (rt_span){.pitch = {span->pitch[RT_FROM], span->pitch[RT_TO]}};
  fixed->pieces = pieces;
  wrapped->pieces = pieces + span->piece_count;
  for (int64_t i = 0; i < span->piece_count; i++) {
    const rt_piece *piece = &span->pieces[i];
    rt_span *part = piece->start[RT_FROM] == piece->start[RT_TO] ? fixed : wrapped;
    pieces[(part == fixed ? 0 : span->piece_count) + part->piece_count++] = *piece;
    part->cells += piece->count * piece->length;
  }
  return RT_OK;
}

/* Replaces the local link by one for each dimension in which cells first wrap round. */
static int rt_keep_only_wraps(rt_pool *pool, rt_links *local) {
  const rt_region whole = local->items[0]->region;
  *local = (rt_links){RT_NEW(pool, rt_link *, whole.dim_count), 0};
  rt_span fixed[REDIST_MAX_DIMS];
  for (int d = 0; d < whole.dim_count; d++) {
    rt_span *spans = RT_NEW(pool, rt_span, whole.dim_count);
    if (!spans || !local->items)
      return RT_ERROR_NO_MEMORY;
    RT_TRY(rt_sort_pieces(pool, &whole.spans[d], &fixed[d], &spans[d]));
    rt_region region = {whole.dim_count, spans, whole.element_size, 1};
    for (int other = 0; other < whole.dim_count; other++) {
      if (other != d)
        spans[other] = other < d ? fixed[other] : whole.spans[other];
      region.cells *= spans[other].cells;
    }
    if (region.cells == 0)
      continue;
    local->items[local->count] = rt_link_create(pool, &region, 0);
    if (!local->items[local->count++])
      return RT_ERROR_NO_MEMORY;
  }
  return RT_OK;
}

static bool rt_keeps_its_cells(const rt_routing *routing) {
  int64_t cells = redist_tile_extents(routing->from, routing->rank, NULL);
  for (int d = 0; d < routing->to->dim_count; d++)
    if (routing->from->dims[d].halo_low != routing->to->dims[d].halo_low ||
        routing->from->dims[d].halo_high != routing->to->dims[d].halo_high)
      return false;
  return cells * routing->task->element->size == routing->bytes && !routing->order;
}

RT_API int rt_update_halo_method(rt_routing *routing) {
  RT_TRY(rt_route_over_nodes(routing, RT_ALIGNED));
  if (!rt_keeps_its_cells(routing))
    return RT_ERROR_ARGUMENT;
  routing->task->kept_bytes = routing->bytes;
  routing->task->edges = (rt_edges){0};
  rt_links *local = &routing->task->phases[0]->local;
  return local->count > 0 ? rt_keep_only_wraps(routing->pool, local) : RT_OK;
}
