/* Staging: a collective on a group of g ranks sends g - 1 messages, but k steps on groups of
 * about the k-th root of g send far fewer. An all_to_all then moves its tile k times. */
#include <math.h>

#include "layout/compare.h"
#include "plan/derive.h"
#include "plan/planner/strategy.h"
#include "plan/stacks.h"

enum { MIN_STAGED_GROUP = 8 };

/* A layout on its way to `goal`, with its stacks in prime atoms. */
typedef struct {
  const redist_layout *start, *goal;
  rd_digits atoms;
  rd_stack stacks[REDIST_MAX_DIMS];
  int64_t counts[REDIST_MAX_DIMS];
} progress;

static bool begin(progress *at, const redist_layout *from, const redist_layout *to) {
  *at = (progress){.start = from, .goal = to};
  if (!rd_common_atoms(from, to, &at->atoms))
    return false;
  rd_digits_cut_to_primes(&at->atoms);
  for (int d = 0; d < from->dim_count; d++) {
    at->stacks[d] = rd_stack_of_dim(&at->atoms, from, d);
    at->counts[d] = redist_block_count(from, d);
  }
  return true;
}

/* Takes the top atom off a dimension with too many blocks, and gives it to one that lacks its
 * prime, if any does. Returns the atom's size, or 1 when there is none to take that stays within
 * `reach` consecutive ranks. */
static int64_t move_atom(progress *at, int64_t reach) {
  int dim_count = at->goal->dim_count, from = dim_count - 1;
  while (from >= 0 && at->counts[from] <= redist_block_count(at->goal, from))
    from--;
  if (from < 0)
    return 1;
  uint8_t atom = at->stacks[from].items[at->stacks[from].depth - 1];
  int64_t prime = at->atoms.items[atom].size;
  if (at->atoms.items[atom].stride * prime > reach)
    return 1;
  at->stacks[from].depth--;
  at->counts[from] /= prime;
  for (int to = 0; to < dim_count; to++)
    if (redist_block_count(at->goal, to) % (at->counts[to] * prime) == 0) {
      at->stacks[to].items[at->stacks[to].depth++] = atom;
      at->counts[to] *= prime;
      break;
    }
  return prime;
}

static const redist_layout *layout_of(redist_arena *arena, const progress *at) {
  redist_dim *dims;
  const redist_layout *layout = rd_layout_edit(arena, at->start, &dims);
  for (int d = 0; d < layout->dim_count; d++) {
    rd_digits digits = rd_stack_digits(&at->stacks[d], &at->atoms);
    if (rd_dim_is_even(at->start, d))
      dims[d] = rd_digits_dim(arena, layout->mesh, &digits, dims[d].extent);
  }
  return layout;
}

/* Two permutes in a row are one. */
static const rd_draft *add_permute(const rd_planner *planner, const rd_draft *start,
                                   const rd_draft *draft, const redist_layout *layout) {
  if (draft && draft != start && draft->step.kind == REDIST_STEP_PERMUTE)
    draft = draft->before;
  return rd_draft_add(planner, draft, REDIST_STEP_PERMUTE, layout);
}

static const rd_draft *add_in_stages(const rd_planner *planner, const rd_draft *draft,
                                     const redist_step *step, int stages, bool by_node) {
  progress at;
  if (!begin(&at, draft->step.layout, step->layout))
    return rd_draft_add(planner, draft, step->kind, step->layout);
  for (int64_t left = step->messages + 1; left > 1 && stages > 0; stages--) {
    int64_t group = 1, prime;
    /* The slack keeps rounding from adding an atom to a perfect power. */
    double wanted = pow((double)left, 1.0 / stages) - 1e-6;
    while (by_node && (prime = move_atom(&at, planner->options.profile.ranks_per_node)) > 1)
      group *= prime;
    bool fills_node = group > 1;
    while (!fills_node && (double)group < wanted && (prime = move_atom(&at, INT64_MAX)) > 1)
      group *= prime;
    by_node = false;
    left /= group;
    const redist_layout *next = layout_of(planner->arena, &at);
    if (rd_layouts_equivalent(next, step->layout))
      return rd_draft_add(planner, draft, step->kind, step->layout);
    draft = rd_draft_add(planner, draft, step->kind, next);
  }
  return rd_draft_add(planner, draft, REDIST_STEP_PERMUTE, step->layout);
}

const rd_draft *rd_stage(const rd_planner *planner, const rd_draft *start, const rd_draft *draft,
                         int stages, bool by_node) {
  if (draft == start)
    return start;
  const rd_draft *before = rd_stage(planner, start, draft->before, stages, by_node);
  const redist_step *step = &draft->step;
  if (step->kind == REDIST_STEP_PERMUTE)
    return add_permute(planner, start, before, step->layout);
  if (before && step->messages + 1 >= MIN_STAGED_GROUP)
    return add_in_stages(planner, before, step, stages, by_node);
  return rd_draft_add(planner, before, step->kind, step->layout);
}
