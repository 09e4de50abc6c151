/* The copy is the product of one piece for each dimension. */
#include "move/overlap/halo.h"

#include "move/route/spans.h"

static bool is_whole(const rt_piece *piece, int64_t cells) {
  return piece->count == 1 && piece->length == cells;
}

/* A periodic halo that is wider than the tile has several such pieces. The copy is the middle. */
static const rt_piece *find_whole(const rt_span *span, int64_t cells) {
  int64_t count = 0;
  for (int64_t i = 0; i < span->piece_count; i++)
    count += is_whole(&span->pieces[i], cells);
  count = (count + 1) / 2;
  for (int64_t i = 0; i < span->piece_count; i++)
    if (is_whole(&span->pieces[i], cells) && --count == 0)
      return &span->pieces[i];
  return NULL;
}

static const int64_t *find_distances(mv_setup *setup, const mv_graph *graph,
                                     const mv_stretches *copy) {
  int64_t *distances = RD_NEW(setup->kept, int64_t, graph->array_count);
  for (int array = 0; array < graph->array_count; array++) {
    const mv_tile *tiles = graph->arrays[array].tiles;
    for (int d = 0; d < graph->dim_count; d++) {
      const mv_stretch *stretch = copy[d].items;
      if (stretch->length > 1 && tiles[RT_FROM].pitches[d] != tiles[RT_TO].pitches[d])
        return NULL;
      distances[array] += stretch->start[RT_FROM] * tiles[RT_FROM].pitches[d] -
                          stretch->start[RT_TO] * tiles[RT_TO].pitches[d];
    }
  }
  return distances;
}

mv_halo mv_halo_of(mv_setup *setup, const mv_side *source, const mv_graph *graph) {
  mv_halo halo = {*graph, NULL};
  const mv_edge *kept = mv_graph_kept(graph);
  if (!kept)
    return halo;
  mv_stretch stretches[REDIST_MAX_DIMS];
  mv_stretches copy[REDIST_MAX_DIMS];
  for (int d = 0; d < graph->dim_count; d++) {
    const rt_piece *piece = find_whole(&kept->spans[d], mv_side_covered(source, d).length);
    if (!piece)
      return halo;
    stretches[d] = (mv_stretch){{piece->start[RT_FROM], piece->start[RT_TO]}, piece->length};
    copy[d] = (mv_stretches){&stretches[d], 1, 1};
  }
  mv_products wraps = {0};
  mv_product_subtract(setup->kept, graph->dim_count, kept->spans, copy, &wraps);
  for (rt_side side = RT_FROM; side <= RT_TO; side++) {
    mv_edges edges = {0};
    for (int i = 0; i < graph->edges[side].count; i++) {
      mv_edge edge = graph->edges[side].items[i];
      if (edge.peer != graph->rank)
        RD_PUSH(setup->kept, &edges, edge);
      for (int k = 0; edge.peer == graph->rank && k < wraps.count; k++)
        RD_PUSH(setup->kept, &edges, (mv_edge){edge.peer, k, wraps.items[k], edge.pitches});
    }
    halo.graph.edges[side] = edges;
  }
  halo.distances = find_distances(setup, graph, copy);
  return halo;
}

mv_halo mv_halo_mirror(mv_setup *setup, const mv_halo *halo) {
  int count = halo->graph.array_count;
  int64_t *distances = halo->distances ? RD_NEW(setup->kept, int64_t, count) : NULL;
  for (int array = 0; distances && array < count; array++)
    distances[array] = -halo->distances[array];
  return (mv_halo){mv_graph_mirror(setup, &halo->graph), distances};
}

bool mv_halo_is_in_place(const mv_halo *halo, const void *const *from, void *const *to) {
  for (int array = 0; halo->distances && array < halo->graph.array_count; array++)
    if ((uintptr_t)to[array] - (uintptr_t)from[array] != (uintptr_t)halo->distances[array])
      return false;
  return halo->distances != NULL;
}
