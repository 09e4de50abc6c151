/* From a split of a node's loops to the layout of each of its tensors. */
#include "transforms/graph/choice.h"

#include "layout/compare.h"
#include "transforms/analysis/algebra.h"
#include "transforms/graph/nesting.h"

enum { MAX_LINEAR_PINS = 5 };

static const rd_cut *scaled_blocks(rd_store *store, const rd_cut *cut, int64_t extent) {
  redist_layout layout = {.mesh = cut->mesh, .dim_count = 1, .dims = &cut->dim};
  int64_t blocks = rd_cut_block_count(cut);
  int64_t *offsets = RD_NEW(store->arena, int64_t, blocks + 1);
  for (int64_t b = 0; b < blocks; b++)
    offsets[b + 1] = offsets[b] + redist_block_extent(&layout, 0, b) * (extent / cut->dim.extent);
  return rd_cut_sized(store, cut, offsets);
}

/* The cut of a dimension that merges loops, if there is one:
 *
 *   4{x=4} 6{y}  ->  24{x,y}          2 6{y=2}  ->  12{y} cyclic(3)
 *   3{x=2} 4     ->  12{x} sizes(8,4)  4{x=2} 6{y} has none
 */
static const rd_cut *merged_cut(rd_store *store, const rd_cut *const *loops, int count,
                                int64_t extent) {
  const redist_mesh *mesh = loops[0]->mesh;
  while (count > 0 && loops[count - 1]->dim.part_count == 0)
    count--;
  rd_parts parts = {0};
  int64_t repeats = 1, blocks = 1;
  for (int l = 0; l < count; l++) {
    int64_t own = rd_cut_block_count(loops[l]);
    if (own < 0 || !redist_dim_is_contiguous(&loops[l]->dim))
      return NULL;
    if (!rd_cut_is_even(loops[l]))
      return count == 1 ? scaled_blocks(store, loops[0], extent) : NULL;
    if (own == 1 && blocks == 1)
      repeats *= loops[l]->dim.extent;
    else if (l + 1 < count && own != loops[l]->dim.extent)
      return NULL;
    blocks *= own;
    rd_parts_add_cut(&parts, loops[l]);
  }
  redist_dim dim = {.extent = extent, .part_count = parts.count, .parts = parts.items};
  if (repeats > 1) {
    dim.split = REDIST_SPLIT_CYCLIC;
    dim.cycle = extent / repeats / blocks;
  }
  return rd_cut_of(store, mesh, &dim);
}

static const rd_cut *cut_of_dim(rd_store *store, const rd_tiling *work, rd_dim_rule rule,
                                int64_t extent) {
  if (rule.owners)
    return rule.owners;
  const rd_cut *loop = rule.loop_count
                           ? work->cuts[rule.first_loop]
                           : rd_cut_whole(store, work->layout.mesh, rule.shifted ? 1 : extent);
  if (rule.shifted)
    return rd_cut_window(store, extent, loop, rule.reach);
  if (loop->dim.extent == extent)
    return loop;
  if (rule.loose)
    return rd_cut_blocks(store, loop->mesh, extent, loop->dim.parts, loop->dim.part_count);
  return merged_cut(store, work->cuts + rule.first_loop, rule.loop_count, extent);
}

static bool comes_before(redist_part a, redist_part b) {
  return a.axis != b.axis ? a.axis < b.axis : a.before < b.before;
}

static void add_partial(rd_draft *draft, redist_partial partial) {
  int at = draft->partial_count++;
  for (; at > 0 && comes_before(partial.part, draft->partials[at - 1].part); at--)
    draft->partials[at] = draft->partials[at - 1];
  draft->partials[at] = partial;
}

/* An annotation that leaves the node's result pending asks for work on shares. */
static bool may_reassociate(const rd_graph *graph, const rd_node *node) {
  rd_pins readers = rd_made_after(node->pins.items[0])->tensor->readers;
  for (int r = 0; r < readers.count; r++) {
    const rd_annotation *annotation = readers.items[r]->node->annotation;
    if (annotation && annotation->tiling->layout.partial_count)
      return true;
  }
  return graph->options->reassociate;
}

/* Whether a reduction may go on from shares of its start, which an earlier one may have left. */
static bool may_start_from_shares(const rd_graph *graph, const rd_pin *start) {
  const rd_node *node = start->node;
  if (!rd_rounds(mlirValueGetType(start->tensor->value)) || rd_is_idempotent(start->reduction) ||
      start->tensor->maker->node->remake_ops || may_reassociate(graph, node))
    return true;
  return node->kind == RD_NODE_GENERIC &&
         rd_accumulator_reassociates(mlirBlockGetArgument(rd_body(node->op, 0), start->operand));
}

static const rd_tiling *tiling_of_pin(rd_graph *graph, const rd_choice *choice, const rd_pin *pin) {
  rd_store *store = &graph->store;
  if (pin->outer)
    return rd_tiling_nested(store, pin->outer, choice->work);
  rd_draft draft = rd_draft_of(choice->work);
  draft.dim_count = pin->tensor->dim_count;
  for (int d = 0; d < draft.dim_count; d++) {
    draft.cuts[d] = cut_of_dim(store, choice->work, pin->dims[d], pin->tensor->extents[d]);
    if (!draft.cuts[d])
      return NULL;
  }
  if (!pin->makes && !(pin->index < 32 && choice->pending >> pin->index & 1))
    draft.partial_count = 0;
  if (pin->accumulates && choice->fold == RD_FOLD_PENDING &&
      (pin->makes || may_start_from_shares(graph, pin)))
    for (int p = 0; p < choice->folded.count; p++)
      add_partial(&draft, (redist_partial){choice->folded.items[p], pin->reduction});
  return rd_tiling_of_draft(store, &draft);
}

static bool honours(const rd_annotation *annotation, const rd_tiling *work) {
  const rd_tiling *fixed = annotation->tiling;
  if (work == fixed)
    return true;
  rd_draft closed = rd_draft_of(fixed);
  if (work->layout.mesh != closed.mesh || work->layout.partial_count != closed.partial_count)
    return false;
  for (int p = 0; p < closed.partial_count; p++)
    if (!rd_tiling_has_partial(work, closed.partials[p]))
      return false;
  for (int d = 0; d < closed.dim_count; d++) {
    const rd_cut *cut = work->cuts[d];
    if (cut == closed.cuts[d])
      continue;
    if (!(annotation->open >> d & 1) || !rd_cut_refines(cut, closed.cuts[d]))
      return false;
    for (int p = 0; p < cut->dim.part_count; p++)
      if (!rd_parts_admit(&annotation->replicated, closed.mesh, cut->dim.parts[p]))
        return false;
  }
  return true;
}

static bool may_be_linear(const rd_graph *graph, const rd_node *node) {
  if (node->kind != RD_NODE_GENERIC || node->fold != RD_FOLD_PENDING || node->unruled ||
      node->pins.count > MAX_LINEAR_PINS || mlirOperationGetNumResults(node->op) != 1 ||
      (graph->reproducible && rd_rounds(mlirValueGetType(rd_result(node->op, 0)))))
    return false;
  for (int s = 0; s < node->pins.count; s++) {
    const rd_pin *pin = node->pins.items[s];
    if (rd_pin_is_shifted(pin) || (!pin->makes && !mlirOperationEqual(pin->user, node->op)) ||
        !rd_can_be_pending(mlirValueGetType(pin->tensor->value)))
      return false;
  }
  return true;
}

/* Such a generic's pins are its inputs, its `outs` if it reads that, and its result. */
static void find_linear_sets(rd_graph *graph, rd_node *node) {
  node->linear = RD_NEW(graph->arena, uint32_t, 1 << (MAX_LINEAR_PINS - 1));
  if (!may_be_linear(graph, node))
    return;
  int reads = node->pins.count - 1, outs = node->pins.items[reads]->operand;
  for (uint32_t set = 1; set < 1U << reads; set++) {
    rd_integers arguments = {0};
    for (int s = 0; s < reads; s++)
      if (set >> s & 1)
        RD_PUSH(graph->arena, &arguments, node->pins.items[s]->operand);
    if (node->pins.items[reads - 1]->operand != outs || set >> (reads - 1))
      node->linear[set] =
          rd_linear_reductions(graph->ir, node->op, arguments, may_reassociate(graph, node));
  }
}

static bool passes(rd_graph *graph, rd_node *node, uint32_t set, redist_reduction reduction) {
  if (node->moves || node->annotation)
    return set == UINT32_MAX;
  if (!node->linear)
    find_linear_sets(graph, node);
  return set < 1U << (MAX_LINEAR_PINS - 1) && node->linear[set] >> reduction & 1;
}

uint32_t rd_pending_with(rd_graph *graph, const rd_pin *pin, redist_reduction reduction) {
  if (pin->node->moves || pin->node->annotation)
    return UINT32_MAX;
  for (uint32_t set = 1; pin->index < MAX_LINEAR_PINS && set < 1U << MAX_LINEAR_PINS; set++)
    if (set >> pin->index & 1 && passes(graph, pin->node, set, reduction))
      return set;
  return 0;
}

static bool is_allowed(rd_graph *graph, rd_node *node, const rd_tiling *work, uint32_t pending) {
  if (work->layout.dim_count != node->loops.count)
    return false;
  if (node->manual.mesh &&
      (work->layout.mesh != node->manual.mesh || rd_axes_in_use(&work->layout) & node->manual.axes))
    return false;
  if (node->owners && work->layout.mesh != node->owners->mesh)
    return false;
  if (node->annotation)
    return honours(node->annotation, work);
  for (int l = 0; l < node->loops.count; l++) {
    rd_loop loop = node->loops.items[l];
    const redist_dim *dim = &work->cuts[l]->dim;
    if ((loop.whole && dim->part_count) || (loop.contiguous && !redist_dim_is_contiguous(dim)) ||
        (loop.even && dim->part_count && !rd_cut_is_even(work->cuts[l])))
      return false;
  }
  for (int p = 0; p < work->layout.partial_count; p++)
    if (work->layout.partials[p].reduction != work->layout.partials[0].reduction ||
        !passes(graph, node, pending, work->layout.partials[p].reduction))
      return false;
  return !work->overlaps;
}

static bool is_owner(const rd_node *node, redist_part part) {
  for (int p = 0; node->owners && p < node->owners->dim.part_count; p++)
    if (rd_part_equal(node->owners->dim.parts[p], part))
      return true;
  return false;
}

/* A table's other dimensions cannot use its owners' axes. Updates come from all the owners, or else
 * each owner sees them all. */
static bool settle_group(const rd_node *node, rd_choice *choice) {
  if (node->routing == RD_ROUTED_SORT) {
    const rd_cut *line = choice->work->cuts[rd_integer_of(rd_attribute(node->op, "dimension"), 0)];
    choice->group = line->dim.part_count ? line : NULL;
  }
  if (!node->owners || node->owners->dim.part_count == 0)
    return true;
  rd_parts owners = {0};
  rd_parts_add_cut(&owners, node->owners);
  const rd_pin *table = node->pins.items[0];
  int senders = 0, others = 0;
  for (int l = 0; l < node->loops.count; l++) {
    bool is_followed = false;
    for (int d = 0; d < table->tensor->dim_count; d++)
      is_followed |= table->dims[d].loop_count && table->dims[d].first_loop == l;
    const redist_dim *dim = &choice->work->cuts[l]->dim;
    for (int p = 0; p < dim->part_count; p++)
      if (rd_parts_admit(&owners, node->owners->mesh, dim->parts[p]))
        others += !is_followed;
      else if (is_followed || (node->routing != RD_ROUTED_READ && !is_owner(node, dim->parts[p])))
        return false;
      else
        senders++;
  }
  choice->group = senders || node->routing == RD_ROUTED_READ ? node->owners : NULL;
  return node->routing == RD_ROUTED_READ || ((senders == 0 || senders == owners.count) &&
                                             (others == 0 || node->routing == RD_ROUTED_UPDATE));
}

static bool settle_fold(rd_graph *graph, const rd_node *node, rd_choice *choice) {
  choice->fold = node->fold;
  for (int l = 0; l < node->loops.count; l++) {
    const rd_cut *cut = choice->work->cuts[l];
    if (!node->loops.items[l].reduces)
      continue;
    for (int p = 0; p < cut->dim.part_count; p++)
      if (!is_owner(node, cut->dim.parts[p]))
        RD_PUSH(graph->arena, &choice->folded, cut->dim.parts[p]);
    if (node->fold != RD_FOLD_GATHERED && node->fold != RD_FOLD_RELAYED)
      continue;
    /* Ranks of other meshes could not tell how many turns there are. */
    if (rd_cut_block_count(cut) == REDIST_DYNAMIC && cut->mesh != graph->world)
      return false;
    if (rd_cut_may_be_empty(cut))
      choice->fold = RD_FOLD_RELAYED;
  }
  return choice->fold != RD_FOLD_RELAYED || !node->has_positions;
}

static const rd_choice *new_choice(rd_graph *graph, rd_node *node, const rd_tiling *work,
                                   uint32_t pending) {
  rd_choice choice = {.work = work, .pending = pending};
  if (!is_allowed(graph, node, work, pending) || !settle_group(node, &choice) ||
      !settle_fold(graph, node, &choice))
    return NULL;
  const rd_tiling **tilings = RD_NEW(graph->arena, const rd_tiling *, node->pins.count);
  for (int s = 0; s < node->pins.count; s++) {
    tilings[s] = tiling_of_pin(graph, &choice, node->pins.items[s]);
    if (!tilings[s])
      return NULL;
  }
  choice.tilings = tilings;
  return RD_COPY(graph->arena, rd_choice, &choice, 1);
}

const rd_choice *rd_choice_of(rd_graph *graph, rd_node *node, const rd_tiling *work,
                              uint32_t pending) {
  static const rd_choice refused = {0};
  if (work->layout.partial_count == 0)
    pending = 0;
  else if (node->moves || node->annotation)
    pending = UINT32_MAX;
  const uintptr_t key[] = {(uintptr_t)node, (uintptr_t)work, pending};
  const rd_choice *choice = rd_map_get_bytes(&graph->choices, key, sizeof key);
  if (!choice) {
    choice = new_choice(graph, node, work, pending);
    rd_map_put_bytes(&graph->choices, key, sizeof key, choice ? choice : &refused);
  }
  return choice == &refused ? NULL : choice;
}

static const redist_mesh *first_rank(rd_graph *graph) {
  redist_mesh mesh = {.devices = graph->world->devices};
  return rd_store_mesh(&graph->store, RD_COPY(graph->arena, redist_mesh, &mesh, 1));
}

const rd_choice *rd_choice_start(rd_graph *graph, rd_node *node, const redist_mesh *mesh) {
  if (node->annotation)
    return rd_choice_of(graph, node, node->annotation->tiling, 0);
  int64_t extents[REDIST_MAX_DIMS];
  for (int l = 0; l < node->loops.count; l++)
    extents[l] = node->loops.items[l].extent;
  if (node->manual.mesh)
    mesh = node->manual.mesh;
  else if (node->owners)
    mesh = node->owners->mesh;
  else if (node->kind == RD_NODE_OPAQUE)
    mesh = node->once ? first_rank(graph) : graph->world;
  return rd_choice_of(graph, node, rd_tiling_whole(&graph->store, mesh, node->loops.count, extents),
                      0);
}

const rd_tiling *rd_pin_tiling(const rd_pin *pin) {
  return pin->node->choice->tilings[pin->index];
}
