/* Resolves pending reductions, one run of equal operators at a time. It tries each kind of
 * reduction step, with and without slicing first, and the draft that moves least wins. */
#include "layout/compare.h"
#include "plan/derive.h"
#include "plan/nominal.h"
#include "plan/partials.h"
#include "plan/planner/strategy.h"
#include "plan/stacks.h"

enum { LARGE_MESH = 4096 };

static void resolve_rest(rd_planner *planner, const rd_draft *draft);

static int unresolved(const rd_planner *planner, const redist_layout *layout) {
  return layout->partial_count - planner->to->partial_count;
}

/* The choices multiply, so only the last two runs, or on a large mesh the last, get all of them.
 * Earlier ones are sliced as far as possible, and reduce-scattered if there is room. */
static bool is_worth_weighing(const rd_planner *planner, const redist_layout *layout) {
  int runs = 1;
  for (int i = 1; i < unresolved(planner, layout); i++)
    runs += layout->partials[i].reduction != layout->partials[i - 1].reduction;
  return runs == 1 ||
         (runs == 2 &&
          redist_mesh_size(rd_layout_nominal(planner->arena, layout)->mesh) <= LARGE_MESH);
}

static const redist_layout *without_leading(redist_arena *arena, const redist_layout *layout,
                                            int count) {
  redist_layout *result = RD_COPY(arena, redist_layout, layout, 1);
  result->partial_count -= count;
  result->partials += count;
  return result;
}

/* Whether the step led straight to the destination. */
static bool try_step(rd_planner *planner, const rd_draft *draft, redist_step_kind kind,
                     const redist_layout *layout) {
  const rd_draft *last = NULL;
  if (unresolved(planner, layout) == 0 && rd_layouts_equivalent(layout, planner->to))
    last = rd_draft_add(planner, draft, kind, planner->to);
  resolve_rest(planner, last ? last : rd_draft_add(planner, draft, kind, layout));
  return last != NULL;
}

static int64_t nominal_tile(redist_arena *arena, const redist_layout *layout) {
  return rd_largest_tile(rd_layout_nominal(arena, layout));
}

/* False if the tile has no room for the split. */
static bool try_reduce_scatter(rd_planner *planner, const rd_draft *draft,
                               const redist_layout *reduced, rd_digits group) {
  redist_arena *arena = planner->arena;
  const redist_layout *split = rd_split_toward(arena, reduced, planner->to, &group);
  split = rd_split_evenly(arena, split, planner->to, &group);
  /* Gathering an uneven split again only looks cheaper than an all_reduce. */
  if (group.count > 0 && nominal_tile(arena, planner->to) < nominal_tile(arena, reduced))
    split = rd_split_unevenly(arena, split, &group);
  if (group.count == 0)
    try_step(planner, draft, REDIST_STEP_REDUCE_SCATTER, split);
  return group.count == 0;
}

static void try_reduce(rd_planner *planner, const rd_draft *draft, const redist_layout *reduced,
                       const rd_digits *group) {
  if (!draft->known || !rd_layout_is_static(planner->to) ||
      rd_same_order(reduced->mesh, planner->to->mesh))
    return;
  if (unresolved(planner, reduced) == 0)
    resolve_rest(planner, rd_draft_add(planner, draft, REDIST_STEP_REDUCE, planner->to));
  const redist_layout *rooted =
      rd_layout_on_roots(planner->arena, reduced, group, redist_mesh_rank(planner->to->mesh, 0));
  if (rooted)
    resolve_rest(planner, rd_draft_add(planner, draft, REDIST_STEP_REDUCE, rooted));
}

static void resolve_run(rd_planner *planner, const rd_draft *draft) {
  if (!draft)
    return;
  const redist_layout *layout = draft->step.layout;
  int resolved = rd_partials_leading_run(layout, unresolved(planner, layout));
  const redist_layout *reduced = without_leading(planner->arena, layout, resolved);
  rd_digits group = rd_digits_of_partials(rd_layout_nominal(planner->arena, layout), 0, resolved);
  bool weighed = is_worth_weighing(planner, layout);
  if (!weighed && try_reduce_scatter(planner, draft, reduced, group))
    return;
  if (try_step(planner, draft, REDIST_STEP_ALL_REDUCE, reduced) || !weighed)
    return;
  try_reduce(planner, draft, reduced, &group);
  if (unresolved(planner, reduced) == 0 && rd_mesh_equal(layout->mesh, planner->to->mesh))
    resolve_rest(planner, rd_draft_add(planner, draft, REDIST_STEP_REDUCE_SCATTER, planner->to));
  try_reduce_scatter(planner, draft, reduced, group);
}

/* Slicing twice in a row is slicing once. */
static const rd_draft *add_slice(const rd_planner *planner, const rd_draft *draft,
                                 const redist_layout *layout) {
  if (draft->before && draft->step.kind == REDIST_STEP_SLICE)
    draft = draft->before;
  return rd_draft_add(planner, draft, REDIST_STEP_SLICE, layout);
}

static void resolve_rest(rd_planner *planner, const rd_draft *draft) {
  if (!draft || (planner->best && draft->cost > planner->best->cost))
    return;
  const redist_layout *layout = draft->step.layout;
  if (unresolved(planner, layout) == 0) {
    rd_plan_move(planner, draft);
    return;
  }
  rd_digits unused = rd_digits_unused(rd_layout_nominal(planner->arena, layout));
  const redist_layout *nearer = rd_split_toward(planner->arena, layout, planner->to, &unused);
  const redist_layout *smallest = rd_split_evenly(planner->arena, nearer, planner->to, &unused);
  bool weighed = is_worth_weighing(planner, layout);
  if (weighed || smallest == layout)
    resolve_run(planner, draft);
  if (weighed && nearer != layout && nearer != smallest)
    resolve_run(planner, add_slice(planner, draft, nearer));
  if (smallest != layout)
    resolve_run(planner, add_slice(planner, draft, smallest));
}

bool rd_plan_any(rd_planner *planner, const rd_draft *draft) {
  const redist_layout *from = draft->step.layout;
  rd_arrangement arranged;
  if (!rd_partials_arrange(planner->arena, rd_layout_nominal(planner->arena, from),
                           rd_layout_nominal(planner->arena, planner->to), &arranged))
    return false;
  if (arranged.respelt || (unresolved(planner, from) > 0 && rd_layout_overlaps(from))) {
    redist_dim *dims;
    redist_layout *ready = rd_layout_edit(planner->arena, from, &dims);
    for (int d = 0; d < from->dim_count; d++)
      dims[d] = rd_dim_bare(planner->arena, from, d);
    ready->partial_count = arranged.count;
    ready->partials = arranged.partials;
    rd_draft_offer(planner, rd_draft_add(planner, draft, REDIST_STEP_SLICE, planner->to));
    draft = rd_draft_add(planner, draft, REDIST_STEP_SLICE, ready);
  }
  resolve_rest(planner, draft);
  return true;
}
