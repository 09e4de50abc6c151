/* How a tensor reaches all the layouts in which it is read. Larger tiles come first, so that
 * smaller ones can be cut from them, and the windows of a stencil share one halo. */
#include "transforms/prices/supply.h"

#include "support/checked.h"
#include "transforms/prices/prices.h"

enum { MERGE_TRIES = 4, SOURCE_TRIES = 8 };

int rd_find_want(const rd_pin *pin, const rd_tiling *tiling) {
  const rd_want *wants = pin->tensor->wants.items;
  int w = pin->tensor->wants.count - 1;
  while (w >= 0 && (wants[w].tiling != tiling || wants[w].flexible != pin->flexible ||
                    wants[w].as_made != pin->as_made))
    w--;
  return w;
}

void rd_count_reader(rd_graph *graph, const rd_pin *pin, const rd_tiling *tiling, int change) {
  rd_tensor *tensor = pin->tensor;
  int w = rd_find_want(pin, tiling);
  if (w < 0) {
    RD_PUSH(graph->arena, &tensor->wants, (rd_want){tiling, pin->flexible, pin->as_made, change});
    return;
  }
  tensor->wants.items[w].readers += change;
  if (tensor->wants.items[w].readers == 0)
    tensor->wants.items[w] = tensor->wants.items[--tensor->wants.count];
}

void rd_count_readers(rd_graph *graph) {
  for (int r = 0; r < graph->reads.count; r++)
    rd_count_reader(graph, graph->reads.items[r], rd_pin_tiling(graph->reads.items[r]), 1);
}

static bool is_inside(const rd_cut *cut) {
  return !cut->readers || rd_reach_is_inside(cut->reach, cut->readers->dim.extent, cut->dim.extent);
}

/* A window on a dimension that every rank holds whole is read in place. */
static const rd_tiling *widened(rd_store *store, const rd_tiling *want, const rd_tiling *made) {
  rd_draft draft = rd_draft_of(want);
  for (int d = 0; d < draft.dim_count; d++) {
    const rd_cut *cut = draft.cuts[d];
    if (cut->readers && cut->dim.part_count == 0 && is_inside(cut) &&
        (!made || made->cuts[d]->dim.part_count == 0))
      draft.cuts[d] = rd_cut_whole(store, draft.mesh, cut->dim.extent);
  }
  return rd_tiling_of_draft(store, &draft);
}

static const rd_cut *united_cut(rd_store *store, const rd_cut *a, const rd_cut *b) {
  if (a == b)
    return a;
  const rd_cut *readers = a->readers ? a->readers : a;
  rd_reach reach = a->readers ? a->reach : (rd_reach){.stride = 1};
  rd_reach other = b->readers ? b->reach : (rd_reach){.stride = 1};
  if (readers != (b->readers ? b->readers : b) || reach.stride != other.stride ||
      (reach.edge != other.edge && !is_inside(a) && !is_inside(b)))
    return NULL;
  reach.first = rd_min(reach.first, other.first);
  reach.last = rd_max(reach.last, other.last);
  if (is_inside(a))
    reach.edge = other.edge;
  return rd_cut_window(store, a->dim.extent, readers, reach);
}

/* A tiling that covers both, if it is no dearer than the two. */
static const rd_tiling *united(rd_graph *graph, const rd_tensor *tensor, const rd_tiling *made,
                               const rd_tiling *a, const rd_tiling *b) {
  rd_draft draft = rd_draft_of(a);
  for (int d = 0; d < draft.dim_count; d++) {
    draft.cuts[d] = united_cut(&graph->store, a->cuts[d], b->cuts[d]);
    if (!draft.cuts[d])
      return NULL;
  }
  const rd_tiling *both = rd_tiling_of_draft(&graph->store, &draft);
  return rd_one_change_is_better(graph, tensor, made, a, b, both) ? both : NULL;
}

static int add_window(rd_graph *graph, const rd_tensor *tensor, const rd_tiling *made,
                      rd_supply *supply, rd_leg leg) {
  int last = supply->legs.count - 1;
  for (int l = last; leg.flexible && l >= 0 && l > last - MERGE_TRIES; l--) {
    rd_leg *other = &supply->legs.items[l];
    const rd_tiling *both = other->flexible ? united(graph, tensor, made, other->to, leg.to) : NULL;
    if (both) {
      other->to = both;
      return l;
    }
  }
  RD_PUSH(graph->arena, &supply->legs, leg);
  return last + 1;
}

static bool goes_first(const rd_tiling *a, const rd_tiling *b) {
  if (a->tile != b->tile)
    return a->tile > b->tile;
  return a->layout.partial_count > b->layout.partial_count;
}

static void add_plain(rd_graph *graph, rd_supply *supply, const rd_tiling *made,
                      const rd_tiling *to) {
  for (int l = 0; l < supply->legs.count; l++)
    if (supply->legs.items[l].to == to)
      return;
  if (to == made)
    return;
  RD_PUSH(graph->arena, &supply->legs, (rd_leg){0});
  rd_leg *legs = supply->legs.items;
  int at = supply->legs.count - 1;
  for (; at > 0 && goes_first(to, legs[at - 1].to); at--)
    legs[at] = legs[at - 1];
  legs[at] = (rd_leg){made, to, false};
}

static void choose_sources(rd_graph *graph, const rd_tensor *tensor, rd_supply *supply,
                           int plain_count) {
  rd_leg *legs = supply->legs.items;
  for (int l = 1; l < supply->legs.count; l++)
    for (int s = 0; s < l && s < plain_count && s < SOURCE_TRIES; s++)
      if (legs[s].to != legs[l].to &&
          rd_change_traffic(graph, tensor, legs[s].to, legs[l].to).price <
              rd_change_traffic(graph, tensor, legs[l].from, legs[l].to).price)
        legs[l].from = legs[s].to;
}

/* What is nearest to the layout as made, with no halo and nothing pending. */
static const rd_tiling *settled(rd_store *store, const rd_tiling *want, const rd_tiling *made) {
  if (!made || (made->layout.partial_count && want->tile < made->tile))
    return want;
  rd_draft draft = rd_draft_of(rd_tiling_plain(store, made));
  draft.partial_count = 0;
  return rd_tiling_of_draft(store, &draft);
}

void rd_find_supply(rd_graph *graph, const rd_tensor *tensor, const rd_tiling *made,
                    rd_supply *supply) {
  rd_store *store = &graph->store;
  supply->legs.count = supply->served.count = supply->leg_of.count = 0;
  for (int w = 0; w < tensor->wants.count; w++) {
    rd_want want = tensor->wants.items[w];
    const rd_tiling *served = want.as_made    ? settled(store, want.tiling, made)
                              : want.flexible ? widened(store, want.tiling, made)
                                              : want.tiling;
    RD_PUSH(graph->arena, &supply->served, served);
    if (made && !served->overlaps)
      add_plain(graph, supply, made, served);
    else if (made && served->serves && made->layout.partial_count)
      add_plain(graph, supply, made, rd_tiling_plain(store, served));
  }
  if (!made)
    return;
  int plain_count = supply->legs.count;
  for (int w = 0; w < tensor->wants.count; w++) {
    rd_leg leg = {made, supply->served.items[w], tensor->wants.items[w].flexible};
    bool needed = leg.to->overlaps && leg.to != made;
    RD_PUSH(graph->arena, &supply->leg_of,
            needed ? add_window(graph, tensor, made, supply, leg) : -1);
  }
  for (int w = 0; w < tensor->wants.count; w++)
    if (supply->leg_of.items[w] >= 0)
      supply->served.items[w] = supply->legs.items[supply->leg_of.items[w]].to;
  choose_sources(graph, tensor, supply, plain_count);
}
