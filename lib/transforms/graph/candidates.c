/* Turns the cuts of a tensor into cuts of the loops that it follows. */
#include "transforms/graph/candidates.h"

#include "support/checked.h"
#include "transforms/graph/nesting.h"

enum { MAX_ALIGNED_BLOCKS = 256 }; /* Their lengths are listed in the layout. */

/* The cut itself if the loop can take it; otherwise plain blocks on the same parts. */
static const rd_cut *fitted(rd_store *store, rd_loop loop, const rd_cut *cut) {
  if (loop.whole)
    return rd_cut_whole(store, cut->mesh, loop.extent);
  if (cut->dim.extent == loop.extent && (!loop.contiguous || redist_dim_is_contiguous(&cut->dim)))
    return cut;
  return rd_cut_blocks(store, cut->mesh, loop.extent, cut->dim.parts, cut->dim.part_count);
}

/* How many of the loops a cyclic cut repeats over; `count` if it matches none. */
static int repeated_loops(const rd_loop *loops, int count, const rd_cut *cut, int64_t blocks) {
  if (redist_dim_is_contiguous(&cut->dim))
    return 0;
  if (cut->dim.split != REDIST_SPLIT_CYCLIC)
    return count;
  int64_t repeats = cut->dim.extent / cut->dim.cycle / blocks;
  int l = 0;
  for (; l < count && repeats > 1 && repeats % loops[l].extent == 0; l++)
    repeats /= loops[l].extent;
  return repeats == 1 ? l : count;
}

/* Deals the parts of a merged dimension to its loops: 24{x=4} to loops 2, 12 gives
 * 2{x:(1)2}, 12{x:(2)2}. Parts that do not divide what is left are dropped. */
static void deal_parts(rd_store *store, const rd_loop *loops, int count, const rd_cut *cut,
                       const rd_cut **dealt) {
  const redist_mesh *mesh = cut->mesh;
  for (int l = 0; l < count; l++)
    dealt[l] = rd_cut_whole(store, mesh, loops[l].extent);
  int64_t blocks = rd_cut_block_count(cut);
  int l = blocks < 0 ? count : repeated_loops(loops, count, cut, blocks);
  if (l == 0 && blocks <= loops[0].extent) {
    dealt[0] = rd_cut_blocks(store, mesh, loops[0].extent, cut->dim.parts, cut->dim.part_count);
    return;
  }
  rd_parts parts = {0};
  for (int p = 0; p < cut->dim.part_count && l < count; p++) {
    redist_part part = cut->dim.parts[p];
    int64_t size = redist_part_size(mesh, part), before = rd_max(part.before, 1);
    while (size > 1 && l < count) {
      int64_t left = loops[l].extent / rd_cut_block_count(dealt[l]), share = rd_gcd(left, size);
      if (share == 1)
        return;
      rd_parts_add(&parts, mesh, (redist_part){part.axis, before, share});
      dealt[l] = rd_cut_blocks(store, mesh, loops[l].extent, parts.items, parts.count);
      size /= share;
      before *= share;
      if (share == left) {
        l++;
        parts.count = 0;
      }
    }
  }
}

/* Several dimensions may each add their parts to the loop. */
static const rd_cut *joined(rd_store *store, rd_loop loop, const rd_cut *before,
                            const rd_cut *cut) {
  if (!before || before->dim.part_count == 0)
    return fitted(store, loop, cut);
  rd_parts parts = {0};
  rd_parts_add_cut(&parts, before);
  rd_parts_add_cut(&parts, cut);
  return rd_cut_blocks(store, cut->mesh, loop.extent, parts.items, parts.count);
}

void rd_project(rd_graph *graph, const rd_pin *pin, const rd_tiling *tiling, const rd_cut **loops) {
  const rd_node *node = pin->node;
  if (pin->outer)
    tiling = rd_tiling_inner(&graph->store, pin->outer, node->manual.axes, tiling);
  for (int d = 0; d < pin->tensor->dim_count; d++) {
    rd_dim_rule rule = pin->dims[d];
    if ((rule.loop_count == 0 && !rule.loose) ||
        (node->annotation && !(node->annotation->open >> d & 1)))
      continue;
    const rd_loop *first = &node->loops.items[rule.first_loop];
    const rd_cut *cut = tiling->cuts[d];
    if (rule.shifted && cut->readers && cut->readers->dim.extent == first->extent)
      cut = cut->readers;
    cut = rd_cut_plain(&graph->store, cut);
    if (rule.loose)
      loops[rule.first_loop] = joined(&graph->store, *first, loops[rule.first_loop], cut);
    else if (rule.shifted || pin->outer || first->extent == pin->tensor->extents[d])
      loops[rule.first_loop] = fitted(&graph->store, *first, cut);
    else
      deal_parts(&graph->store, first, rule.loop_count, cut, loops + rule.first_loop);
  }
}

/* The cut without those of its parts that are taken. Takes the others. */
static const rd_cut *claim(rd_store *store, rd_parts *taken, const rd_cut *cut) {
  int first = taken->count;
  rd_parts_add_cut(taken, cut);
  if (taken->count - first == cut->dim.part_count)
    return cut;
  return rd_cut_blocks(store, cut->mesh, cut->dim.extent, taken->items + first,
                       taken->count - first);
}

static void claim_partials(rd_draft *draft, rd_parts *taken, const rd_tiling *from) {
  for (int p = 0; p < from->layout.partial_count; p++) {
    redist_partial partial = from->layout.partials[p];
    if ((draft->partial_count == 0 || draft->partials[0].reduction == partial.reduction) &&
        rd_parts_add(taken, draft->mesh, partial.part))
      draft->partials[draft->partial_count++] = partial;
  }
}

/* Which reductions stay pending when the pin is to suit the tiling. Returns the pins. */
static uint32_t adopt_partials(rd_graph *graph, const rd_choice *base, const rd_pin *pin,
                               const rd_tiling *tiling, rd_draft *draft, rd_parts *taken) {
  uint32_t pending = base ? base->pending : 0;
  if (tiling->layout.partial_count && (!pin->makes || pin->node->moves)) {
    uint32_t with = rd_pending_with(graph, pin, tiling->layout.partials[0].reduction);
    if (with) {
      claim_partials(draft, taken, tiling);
      if (with != pending)
        return with;
    }
  }
  if (base)
    claim_partials(draft, taken, base->work);
  return pending;
}

static const rd_choice *adopt(rd_graph *graph, const rd_choice *base, const rd_pin *pin,
                              const rd_tiling *tiling, bool keep_pending) {
  rd_node *node = pin->node;
  rd_draft draft;
  draft.mesh = tiling->layout.mesh;
  draft.dim_count = node->loops.count;
  draft.partial_count = 0;
  for (int l = 0; l < draft.dim_count; l++)
    draft.cuts[l] = NULL;
  rd_project(graph, pin, tiling, draft.cuts);
  rd_parts taken;
  taken.count = 0;
  for (int l = 0; l < draft.dim_count; l++)
    if (draft.cuts[l])
      draft.cuts[l] = claim(&graph->store, &taken, draft.cuts[l]);
  uint32_t pending = keep_pending ? adopt_partials(graph, base, pin, tiling, &draft, &taken) : 0;
  for (int l = 0; l < draft.dim_count; l++)
    if (!draft.cuts[l])
      draft.cuts[l] = base ? claim(&graph->store, &taken, base->work->cuts[l])
                           : rd_cut_whole(&graph->store, draft.mesh, node->loops.items[l].extent);
  return rd_choice_of(graph, node, rd_tiling_of_draft(&graph->store, &draft), pending);
}

const rd_choice *rd_choice_adopt(rd_graph *graph, const rd_choice *base, const rd_pin *pin,
                                 const rd_tiling *tiling, bool keep_pending) {
  const rd_choice *choice = NULL;
  if (base && base->work->layout.mesh == tiling->layout.mesh)
    choice = adopt(graph, base, pin, tiling, keep_pending);
  return choice ? choice : adopt(graph, NULL, pin, tiling, keep_pending);
}

/* Blocks of a loop that each read around the same block of `cut`; NULL if there are none such. */
static const rd_cut *aligned_blocks(rd_store *store, const rd_cut *cut, rd_reach reach,
                                    int64_t extent) {
  int64_t blocks = rd_cut_block_count(cut);
  if (blocks < 2 || blocks > MAX_ALIGNED_BLOCKS || extent <= 0 || cut->dim.extent < 0 ||
      reach.stride <= 0 || !redist_dim_is_contiguous(&cut->dim))
    return NULL;
  redist_layout layout = {.mesh = cut->mesh, .dim_count = 1, .dims = &cut->dim};
  int64_t offsets[MAX_ALIGNED_BLOCKS + 1] = {0};
  int64_t distance = -(reach.first + reach.last) / 2;
  for (int64_t b = 1; b < blocks; b++) {
    distance += redist_block_extent(&layout, 0, b - 1);
    offsets[b] = rd_min(rd_ceil_divide(rd_max(distance, 0), reach.stride), extent);
  }
  offsets[blocks] = extent;
  return rd_cut_sized(store, cut, offsets);
}

const rd_choice *rd_choice_align(rd_graph *graph, const rd_choice *adopted, const rd_pin *pin,
                                 const rd_tiling *tiling) {
  if (!adopted || !rd_pin_is_shifted(pin))
    return NULL;
  rd_draft draft = rd_draft_of(adopted->work);
  for (int d = 0; d < pin->tensor->dim_count; d++) {
    rd_dim_rule rule = pin->dims[d];
    if (!rule.shifted || rule.loop_count == 0)
      continue;
    const rd_cut **loop = &draft.cuts[rule.first_loop];
    const rd_cut *cut = rd_cut_plain(&graph->store, tiling->cuts[d]);
    if (!rd_cut_refines(*loop, cut) || !rd_cut_refines(cut, *loop))
      continue;
    cut = aligned_blocks(&graph->store, cut, rule.reach, (*loop)->dim.extent);
    *loop = cut ? cut : *loop;
  }
  return rd_choice_of(graph, pin->node, rd_tiling_of_draft(&graph->store, &draft), 0);
}

const rd_choice *rd_choice_move(rd_graph *graph, rd_node *node, const rd_choice *base,
                                redist_part part, int loop, bool first) {
  rd_store *store = &graph->store;
  rd_draft draft = rd_draft_of(base->work);
  rd_parts taken = {1, {part}};
  for (int l = 0; l < draft.dim_count; l++)
    draft.cuts[l] = claim(store, &taken, draft.cuts[l]);
  draft.partial_count = 0;
  claim_partials(&draft, &taken, base->work);
  if (loop >= 0) {
    rd_parts parts = {first, {part}};
    rd_parts_add_cut(&parts, draft.cuts[loop]);
    rd_parts_add(&parts, draft.mesh, part);
    int64_t extent = node->loops.items[loop].extent;
    draft.cuts[loop] = rd_cut_blocks(store, draft.mesh, extent, parts.items, parts.count);
    if (extent >= 0 && rd_cut_block_count(draft.cuts[loop]) > extent)
      return NULL;
  }
  return rd_choice_of(graph, node, rd_tiling_of_draft(store, &draft), base->pending);
}
