/* An edge becomes a chain of links, one for each array. */
#include "move/links.h"

#include "layout/print.h"
#include "move/route/spans.h"
#include "runtime/engine/fold.h"
#include "support/checked.h"

static int64_t cell_bytes(const mv_graph *graph) {
  int64_t bytes = 0;
  for (int array = 0; array < graph->array_count; array++)
    bytes += graph->arrays[array].element->size;
  return bytes;
}

int64_t mv_written_bytes(const mv_graph *graph) {
  int64_t cells = 0;
  for (int i = 0; i < graph->edges[RT_TO].count; i++)
    cells += mv_product_cells(graph->dim_count, graph->edges[RT_TO].items[i].spans);
  return rd_capped_product(cells, cell_bytes(graph));
}

static rt_link *link_of(mv_setup *setup, rt_pool *pool, const mv_graph *graph, rt_side side,
                        const mv_edge *edge, unsigned hints) {
  rt_link *first = NULL;
  for (int array = graph->array_count - 1; array >= 0; array--) {
    rt_region region =
        mv_edge_region(graph, side, edge, array, RD_NEW(setup->kept, rt_span, graph->dim_count));
    rt_link *link = mv_needed(setup, rt_link_create(pool, &region, hints));
    link->next_array = first;
    link->term = edge->number;
    first = link;
  }
  return first;
}

rt_links mv_local_links(mv_setup *setup, rt_pool *pool, const mv_graph *graph, unsigned hints) {
  RD_VECTOR(rt_link *) links = {0};
  for (int i = 0; i < graph->edges[RT_TO].count; i++)
    if (graph->edges[RT_TO].items[i].peer == graph->rank)
      RD_PUSH(setup->kept, &links,
              link_of(setup, pool, graph, RT_TO, &graph->edges[RT_TO].items[i], hints));
  return (rt_links){links.items, links.count};
}

rt_task *mv_task_of(mv_setup *setup, rt_pool *pool, const mv_graph *graph, unsigned hints) {
  rt_task *task = mv_needed(
      setup, rt_task_create(pool, mv_element_of_bytes(setup->kept, cell_bytes(graph)), 0));
  int64_t most[2] = {graph->edges[RT_FROM].count, graph->edges[RT_TO].count};
  rt_transfer *transfer = mv_needed(setup, rt_transfer_create(pool, most, 0));
  task->phases[task->phase_count++] = transfer;
  for (rt_side side = RT_FROM; side <= RT_TO; side++)
    for (int i = 0; i < graph->edges[side].count; i++) {
      const mv_edge *edge = &graph->edges[side].items[i];
      int ends[2] = {edge->peer, edge->peer};
      ends[side] = graph->rank;
      if (edge->peer != graph->rank)
        rt_transfer_add(transfer, link_of(setup, pool, graph, side, edge, hints), graph->rank,
                        ends[RT_FROM], ends[RT_TO]);
    }
  transfer->local = mv_local_links(setup, pool, graph, hints);
  return task;
}

static void chain_links(mv_setup *setup, const rt_links *links, const rt_link **previous) {
  for (int i = 0; i < links->count; i++) {
    rt_link *link = links->items[i];
    link->combines = true;
    link->previous = *previous;
    link->follows_whole = *previous != NULL;
    for (int d = 0; d < link->region.dim_count; d++)
      link->repeats |= mv_span_repeats(setup->scratch, &link->region.spans[d]);
    *previous = link;
  }
}

redist_status mv_make_reduction(mv_setup *setup, rt_pool *pool, const mv_graph *graph,
                                redist_reduction reduction, rt_transfer *transfer) {
  if ((unsigned)reduction > REDIST_MAX_NUMBER)
    return MV_INVALID(setup, "%d is no reduction", (int)reduction);
  /* Terms rise with the sender, and then with the edge's number. */
  for (rt_side side = RT_FROM; side <= RT_TO; side++)
    for (int i = 0; i < transfer->remote[side].count; i++) {
      rt_link *link = transfer->remote[side].items[i];
      link->term += (int64_t)(side == RT_FROM ? graph->rank : link->peer) << 31;
    }
  const rt_link *previous = NULL;
  chain_links(setup, &transfer->local, &previous);
  chain_links(setup, &transfer->remote[RT_TO], &previous);
  const redist_element **elements =
      RD_NEW(setup->scratch, const redist_element *, graph->array_count);
  for (int array = 0; array < graph->array_count; array++)
    elements[array] = graph->arrays[array].element;
  int status = rt_transfer_fold(pool, transfer, elements, graph->array_count, reduction);
  if (status == RT_ERROR_ARGUMENT)
    return MV_INVALID(setup, "the reduction '%s' has no meaning for the move's elements",
                      rd_reduction_name(reduction));
  return mv_from_runtime(status, &setup->error);
}
