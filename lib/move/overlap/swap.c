/* A round packs a part of every block, trades the parts, and unpacks them into the same cells. */
#include "move/overlap/swap.h"

#include <stdlib.h>
#include <string.h>

#include "move/route/spans.h"
#include "runtime/engine/request.h"
#include "support/checked.h"

enum {
  /* The snapshot of a smaller tile is faster, and smaller than the staging. */
  LEAST_TILE_BYTES = 4 << 20,
  /* A round's two buffers take no more than the shuffle does, and stay in the cache if they can. */
  LEAST_ROUNDS = 40,
  ROUND_BYTES = 256 << 10,
  LEAST_TRADED_BYTES = 16 << 10
};

static bool are_equal_boxes(const mv_graph *graph, const mv_edge *send, const mv_edge *receive) {
  const int64_t *pitches = graph->arrays->tiles[RT_FROM].pitches;
  for (int d = 0; d < graph->dim_count; d++)
    if (!mv_span_is_interval(&send->spans[d]) || !mv_span_is_interval(&receive->spans[d]) ||
        send->spans[d].cells != receive->spans[d].cells || receive->pitches[d] != pitches[d])
      return false;
  return send->peer == receive->peer && send->number == 0 && receive->number == 0;
}

static bool sends_a_cell_twice(mv_setup *setup, const mv_graph *graph) {
  const mv_edges *sends = &graph->edges[RT_FROM];
  int64_t dim_count = graph->dim_count;
  mv_interval *boxes = RD_NEW(setup->scratch, mv_interval, sends->count * dim_count);
  for (int i = 0; i < sends->count; i++)
    for (int d = 0; d < dim_count; d++) {
      const rt_piece *piece = sends->items[i].spans[d].pieces;
      boxes[i * dim_count + d] =
          (mv_interval){piece->start[RT_FROM], piece->start[RT_FROM] + piece->length};
    }
  mv_box_tree tree = mv_box_tree_of(setup->scratch, graph->dim_count, sends->count, boxes);
  mv_words met = {0};
  for (int i = 0; i < sends->count && met.count <= 1; i++)
    mv_box_tree_find(&tree, boxes + i * dim_count, setup->scratch, &met);
  return met.count > 1;
}

static redist_status check_fit(mv_setup *setup, const mv_graph *graph, int64_t *misfits) {
  const mv_tile *tiles = graph->arrays->tiles;
  const mv_edges *edges = graph->edges;
  bool fits = tiles[RT_FROM].cells == tiles[RT_TO].cells && mv_tile_is_dense(&tiles[RT_FROM]) &&
              mv_tile_is_dense(&tiles[RT_TO]) && edges[RT_FROM].count == edges[RT_TO].count;
  int64_t cells = 0;
  for (int i = 0; fits && i < edges[RT_FROM].count; i++) {
    fits = are_equal_boxes(graph, &edges[RT_FROM].items[i], &edges[RT_TO].items[i]);
    cells += mv_product_cells(graph->dim_count, edges[RT_TO].items[i].spans);
  }
  *misfits = !fits || cells != tiles->cells || sends_a_cell_twice(setup, graph);
  return REDIST_OK;
}

/* The box that an edge reads, taken to where another edge has its box on a side. */
static const rt_span *redirect(redist_arena *arena, int dim_count, const mv_edge *edge,
                               const mv_edge *other, rt_side side) {
  rt_span *spans = RD_COPY(arena, rt_span, edge->spans, dim_count);
  for (int d = 0; d < dim_count; d++) {
    rt_piece *piece = RD_COPY(arena, rt_piece, spans[d].pieces, 1);
    piece->start[RT_TO] = other->spans[d].pieces->start[side];
    spans[d].pieces = piece;
  }
  return spans;
}

/* The buffers are private, so neither end needs the offset at the other. */
static void add_links(mv_setup *setup, rt_pool *pool, int peer, const mv_trade *trade, int64_t size,
                      rt_transfer *transfer) {
  rt_piece piece = {1, trade->round_cells, {trade->offset / size, trade->offset / size}, {0, 0}};
  rt_span span = {1, RD_COPY(setup->kept, rt_piece, &piece, 1), trade->round_cells, {size, size}};
  rt_region region = {1, RD_COPY(setup->kept, rt_span, &span, 1), size, trade->round_cells};
  rt_transfer_add(transfer, mv_needed(setup, rt_link_create(pool, &region, 0)), setup->rank,
                  setup->rank, peer);
  rt_transfer_add(transfer, mv_needed(setup, rt_link_create(pool, &region, 0)), setup->rank, peer,
                  setup->rank);
}

static redist_status plan_swap(mv_setup *setup, rt_pool *pool, const mv_graph *graph,
                               mv_swap *swap) {
  const mv_tile *tiles = graph->arrays->tiles;
  int count = graph->edges[RT_FROM].count;
  int64_t size = tiles->element_size;
  swap->task = mv_needed(setup, rt_task_create(pool, mv_element_of_bytes(setup->kept, size), 0));
  rt_transfer *transfer = mv_needed(setup, rt_transfer_create(pool, (int64_t[]){count, count}, 0));
  swap->task->phases[swap->task->phase_count++] = transfer;
  const rt_span **blocks = RD_NEW(setup->kept, const rt_span *, count);
  for (int i = 0; i < count; i++) {
    const mv_edge *send = &graph->edges[RT_FROM].items[i];
    blocks[i] = redirect(setup->kept, graph->dim_count, send, &graph->edges[RT_TO].items[i], RT_TO);
    if (send->peer == graph->rank)
      continue;
    mv_copies own = {0};
    mv_copies_add(setup, pool, redirect(setup->scratch, graph->dim_count, send, send, RT_FROM),
                  tiles, tiles, &own);
    mv_trade trade = {own.items->copy, own.items->cells,
                      rd_ceil_divide(own.items->cells, swap->rounds), swap->round_bytes};
    RD_PUSH(setup->kept, &swap->trades, trade);
    swap->round_bytes += trade.round_cells * size;
    add_links(setup, pool, send->peer, &trade, size, transfer);
  }
  if (count == 0)
    return REDIST_OK;
  swap->shuffle = mv_shuffle_prepare(setup, tiles, count, blocks);
  int64_t bytes = rd_max(2 * swap->round_bytes, mv_shuffle_spare_bytes(swap->shuffle));
  swap->spare = mv_needed(setup, calloc(1, (size_t)bytes));
  return REDIST_OK;
}

void mv_swap_prepare(mv_setup *setup, rt_pool *pool, const mv_graph *graph, mv_swap *swap) {
  if (graph->array_count > 1 || graph->dim_count == 0)
    return;
  enum { MISFITS, TILE_BYTES, COUNT };
  int64_t highest[COUNT] = {[MISFITS] = 1, [TILE_BYTES] = graph->arrays->tiles->high};
  MV_LOCALLY(setup, check_fit(setup, graph, &highest[MISFITS]));
  mv_note_mpi(setup,
              MPI_Allreduce(MPI_IN_PLACE, highest, COUNT, MPI_INT64_T, MPI_MAX, setup->comm));
  if (highest[MISFITS] || highest[TILE_BYTES] < LEAST_TILE_BYTES)
    return;
  int64_t round_bytes = rd_max(ROUND_BYTES, (int64_t)LEAST_TRADED_BYTES * setup->size);
  swap->rounds = rd_max(LEAST_ROUNDS, highest[TILE_BYTES] / round_bytes);
  MV_LOCALLY(setup, plan_swap(setup, pool, graph, swap));
}

void mv_swap_free(mv_swap *swap) {
  free(swap->spare);
}

static void move_round(const mv_swap *swap, int64_t round, rt_side side, char *tile, char *packed) {
  for (int i = 0; i < swap->trades.count; i++) {
    const mv_trade *trade = &swap->trades.items[i];
    int64_t first = round * trade->round_cells;
    int64_t count = rd_min(trade->round_cells, trade->cells - first);
    if (count > 0 && side == RT_FROM)
      rt_copy_pack(trade->copy, tile, packed + trade->offset, first, count);
    else if (count > 0)
      rt_copy_unpack(trade->copy, packed + trade->offset, tile, first, count);
  }
}

int mv_swap_try(const mv_swap *swap, rt_engine *engine, const void *from, void *to, bool *has_run) {
  int is_in_place = from == to || !swap->shuffle;
  RT_TRY(
      RT_MPI(MPI_Allreduce(MPI_IN_PLACE, &is_in_place, 1, MPI_INT, MPI_MIN, engine->network.comm)));
  *has_run = is_in_place;
  if (!is_in_place || !swap->shuffle)
    return RT_OK;
  const void *sent = swap->spare;
  void *received = swap->spare + swap->round_bytes;
  for (int64_t round = 0; round < swap->rounds && swap->trades.count > 0; round++) {
    move_round(swap, round, RT_FROM, to, swap->spare);
    RT_TRY(rt_task_run(engine, swap->task, &sent, &received));
    move_round(swap, round, RT_TO, to, received);
  }
  return mv_shuffle_run(swap->shuffle, to, swap->spare) ? RT_OK : RT_ERROR_NO_MEMORY;
}
