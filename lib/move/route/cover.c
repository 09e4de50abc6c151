/* Each offer loses what the offers before it have. Sources seldom overlap, so the work lies in
 * seeing that they do not without trying every pair. */
#include "move/route/cover.h"

#include <stdlib.h>

#include "move/route/spans.h"
#include "runtime/route/placement.h"
#include "support/checked.h"

/* All that one rank has of the target. */
typedef struct {
  int sender;
  unsigned distance; /* From this rank, so that equal offers are not all taken from one rank. */
  int64_t cells;
  rt_span *spans;
  mv_stretches *stretches; /* The same, once another offer has met it. */
} offer;

typedef RD_VECTOR(offer) offer_list;

/* Of ranks whose sources are alike, only one makes an offer. */
static offer_list list_offers(mv_setup *setup, const mv_holders *holders) {
  int *counts = RD_NEW(setup->scratch, int, setup->size);
  int *seen = RD_NEW(setup->scratch, int, setup->size);
  for (int rank = 0; rank < setup->size; rank++)
    if (holders->replicas[rank] >= 0)
      counts[holders->replicas[rank]]++;
  offer_list offers = {0};
  for (int rank = 0; rank < setup->size; rank++) {
    int first = holders->replicas[rank];
    if (first < 0 || (first == holders->replicas[setup->rank]
                          ? rank != setup->rank
                          : seen[first]++ != rt_turn(setup->rank, counts[first])))
      continue;
    rt_span spans[REDIST_MAX_DIMS];
    for (int d = 0; d < holders->dim_count; d++)
      spans[d] = holders->dims[d].meetings[holders->dims[d].classes[rank]];
    int64_t cells = mv_product_cells(holders->dim_count, spans);
    if (cells > 0)
      RD_PUSH(setup->scratch, &offers,
              (offer){rank, (unsigned)(rank - setup->rank), cells,
                      RD_COPY(setup->scratch, rt_span, spans, holders->dim_count), NULL});
  }
  return offers;
}

/* The rank's own first, then the larger, which makes for fewer messages. */
static int compare_offers(const void *left, const void *right) {
  const offer *a = left, *b = right;
  if (a->cells != b->cells && a->distance > 0 && b->distance > 0)
    return a->cells > b->cells ? -1 : 1;
  return (a->distance > b->distance) - (a->distance < b->distance);
}

/* Sets bits, and gives whether any was set before. */
static bool mark(uint64_t *marks, int64_t first, int64_t end) {
  bool was_marked = false;
  for (int64_t bits; first < end; first += bits) {
    bits = rd_min(end - first, 64 - first % 64);
    uint64_t mask = UINT64_MAX >> (64 - bits) << first % 64;
    was_marked |= (marks[first / 64] & mask) != 0;
    marks[first / 64] |= mask;
  }
  return was_marked;
}

/* Whether classes that interleave along a dimension have no cell of the target in common. */
static bool interleave_cleanly(mv_setup *setup, const rt_span *meetings, int64_t extent) {
  bool interleave = false, clash = false;
  for (int class = 0; class < setup->size; class++)
    interleave |= meetings[class].cells > 0 && !mv_span_is_interval(&meetings[class]);
  if (!interleave)
    return false;
  rd_mark before = rd_arena_mark(setup->scratch);
  uint64_t *marks = RD_NEW(setup->scratch, uint64_t, extent / 64 + 1);
  for (const rt_span *span = meetings; span < meetings + setup->size && !clash; span++)
    for (int64_t i = 0; i < span->piece_count; i++) {
      const rt_piece *piece = &span->pieces[i];
      for (int64_t k = 0; k < piece->count; k++) {
        int64_t first = piece->start[RT_TO] + k * piece->stride[RT_TO];
        clash |= mark(marks, first, first + piece->length);
      }
    }
  rd_arena_release(setup->scratch, before);
  return !clash;
}

/* Boxes that meet if the offers do. Where classes have no cell in common, they stand for cells. */
static mv_interval *bound_offers(mv_setup *setup, const mv_side *target, const mv_holders *holders,
                                 const offer_list *offers) {
  int dim_count = holders->dim_count;
  mv_interval *boxes = RD_NEW(setup->scratch, mv_interval, (int64_t)offers->count * dim_count);
  for (int d = 0; d < dim_count; d++) {
    bool is_clean = interleave_cleanly(setup, holders->dims[d].meetings, target->extents[d]);
    for (int64_t i = 0; i < offers->count; i++) {
      int64_t class = holders->dims[d].classes[offers->items[i].sender];
      boxes[i * dim_count + d] =
          is_clean ? (mv_interval){class, class + 1} : mv_span_bounds(&offers->items[i].spans[d]);
    }
  }
  return boxes;
}

static mv_products subtract_offer(redist_arena *arena, int dim_count, mv_products products,
                                  offer *taken) {
  if (!taken->stretches) {
    taken->stretches = RD_NEW(arena, mv_stretches, dim_count);
    for (int d = 0; d < dim_count; d++)
      taken->stretches[d] = mv_span_stretches(arena, &taken->spans[d]);
  }
  mv_products rest = {0};
  for (int i = 0; i < products.count; i++)
    mv_product_subtract(arena, dim_count, products.items[i], taken->stretches, &rest);
  return rest;
}

static int compare_words(const void *left, const void *right) {
  int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;
  return (a > b) - (a < b);
}

/* Gives the cells that the choices have. */
static int64_t choose(mv_setup *setup, const mv_side *target, const mv_holders *holders,
                      offer_list offers, mv_choices *choices) {
  redist_arena *arena = setup->scratch;
  int dim_count = holders->dim_count;
  bool may_overlap = offers.count > 1 && !holders->share_layout;
  mv_box_tree tree = {0};
  if (may_overlap) {
    qsort(offers.items, (size_t)offers.count, sizeof *offers.items, compare_offers);
    tree = mv_box_tree_of(arena, dim_count, offers.count,
                          bound_offers(setup, target, holders, &offers));
  }
  mv_words met = {0};
  int64_t cells = 0;
  for (int i = 0; i < offers.count && cells < target->cells; i++) {
    mv_products rest = {&(const rt_span *){offers.items[i].spans}, 1, 1};
    if (may_overlap) {
      mv_box_tree_find(&tree, tree.boxes + (int64_t)i * dim_count, arena, &met);
      qsort(met.items, (size_t)met.count, sizeof *met.items, compare_words);
    }
    for (int k = 0; k < met.count && met.items[k] < i && rest.count > 0; k++)
      rest = subtract_offer(arena, dim_count, rest, &offers.items[met.items[k]]);
    for (int k = 0; k < rest.count; k++) {
      RD_PUSH(arena, choices, (mv_choice){offers.items[i].sender, rest.items[k]});
      cells += mv_product_cells(dim_count, rest.items[k]);
    }
  }
  return cells;
}

/* Along each dimension in turn, bisects for the first slice that the choices do not fill. */
static redist_status refuse_hole(mv_setup *setup, const mv_side *target, mv_choices choices) {
  int64_t slice = target->cells, index[REDIST_MAX_DIMS];
  for (int d = 0; d < target->dim_count; d++) {
    redist_run covered = mv_side_covered(target, d);
    int64_t low = covered.first, high = low + covered.length - 1;
    slice /= covered.length;
    while (low < high) {
      int64_t middle = low + (high - low) / 2, cells = 0;
      for (int i = 0; i < choices.count; i++)
        cells += mv_span_cells_below(&choices.items[i].spans[d], middle + 1) *
                 mv_product_cells(target->dim_count - d - 1, choices.items[i].spans + d + 1);
      if (cells == (middle + 1 - covered.first) * slice)
        low = middle + 1;
      else
        high = middle;
    }
    index[d] = mv_side_index(target, d, low);
    int kept = 0;
    for (int i = 0; i < choices.count; i++) {
      const rt_span *span = &choices.items[i].spans[d];
      if (mv_span_cells_below(span, low + 1) > mv_span_cells_below(span, low))
        choices.items[kept++] = choices.items[i];
    }
    choices.count = kept;
  }
  return MV_INVALID(setup, "the %s needs index %s, which no rank holds", target->name,
                    mv_tuple(setup->scratch, target->dim_count, index));
}

redist_status mv_cover(mv_setup *setup, const mv_side *target, const mv_holders *holders,
                       mv_choices *choices) {
  *choices = (mv_choices){0};
  if (target->cells == 0 ||
      choose(setup, target, holders, list_offers(setup, holders), choices) == target->cells)
    return REDIST_OK;
  return refuse_hole(setup, target, *choices);
}
