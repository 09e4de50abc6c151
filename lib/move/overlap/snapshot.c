/* A snapshot has only the cells that are read, if those are few. */
#include "move/overlap/snapshot.h"

#include <stdlib.h>

#include "move/route/spans.h"
#include "support/checked.h"

/* Takes the cells that an edge reads to the same places in another tile. */
static const rt_span *in_place(redist_arena *arena, int dim_count, const rt_span *read) {
  rt_span *spans = RD_COPY(arena, rt_span, read, dim_count);
  for (rt_span *span = spans; span < spans + dim_count; span++) {
    rt_piece *pieces = RD_COPY(arena, rt_piece, span->pieces, span->piece_count);
    for (rt_piece *piece = pieces; piece < pieces + span->piece_count; piece++) {
      piece->start[RT_TO] = piece->start[RT_FROM];
      piece->stride[RT_TO] = piece->stride[RT_FROM];
    }
    span->pieces = pieces;
  }
  return spans;
}

void mv_snapshots_prepare(mv_setup *setup, rt_pool *pool, const mv_graph *graph,
                          mv_snapshot *snapshots) {
  const mv_edges *sends = &graph->edges[RT_FROM];
  int64_t read = 0;
  for (int i = 0; i < sends->count; i++)
    read = rd_capped_sum(read, mv_product_cells(graph->dim_count, sends->items[i].spans));
  if (read == 0 || graph->arrays->tiles[RT_TO].cells == 0)
    return;
  for (int array = 0; array < graph->array_count; array++) {
    const mv_tile *tile = &graph->arrays[array].tiles[RT_FROM];
    mv_snapshot *snapshot = &snapshots[array];
    snapshot->room = mv_needed(setup, malloc((size_t)(tile->high - tile->low)));
    if (read >= tile->cells / 2)
      mv_copies_add_tile(setup, pool, tile, tile, &snapshot->copies);
    for (int i = 0; read < tile->cells / 2 && i < sends->count; i++)
      mv_copies_add(setup, pool, in_place(setup->scratch, graph->dim_count, sends->items[i].spans),
                    tile, tile, &snapshot->copies);
  }
}

void mv_snapshots_free(mv_snapshot *snapshots, int count) {
  for (int array = 0; snapshots && array < count; array++)
    free(snapshots[array].room);
}

bool mv_meets_targets(const mv_tile *tile, const void *address, const mv_graph *graph,
                      void *const *to) {
  uintptr_t begin = (uintptr_t)address + (uintptr_t)tile->low;
  for (int array = 0; array < graph->array_count && tile->cells > 0; array++) {
    const mv_tile *target = &graph->arrays[array].tiles[RT_TO];
    uintptr_t other = (uintptr_t)to[array] + (uintptr_t)target->low;
    if (target->cells > 0 && (begin - other < (uintptr_t)(target->high - target->low) ||
                              other - begin < (uintptr_t)(tile->high - tile->low)))
      return true;
  }
  return false;
}

void mv_snapshots_take(const mv_snapshot *snapshots, const mv_graph *graph, const void **from,
                       void *const *to) {
  for (int array = 0; array < graph->array_count; array++) {
    const mv_tile *tile = &graph->arrays[array].tiles[RT_FROM];
    if (!snapshots[array].room || !mv_meets_targets(tile, from[array], graph, to))
      continue;
    char *copy = snapshots[array].room - tile->low;
    mv_copies_run(&snapshots[array].copies, from[array], copy);
    from[array] = copy;
  }
}
