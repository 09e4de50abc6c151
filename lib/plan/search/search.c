/* Tries outlines in order of cost, so the first that can be filled in is the cheapest.
 *
 * Slicing is free and makes later steps cheaper, and one all_gather can undo all of it. So most
 * plans slice to some volume, make their moves at that tile size, and gather once. Where extents
 * are tight, a step on larger tiles can save several moves, so such detours are tried last. No tile
 * is larger than the larger end. */
#include "plan/search/search.h"

#include <stdlib.h>

#include "layout/compare.h"
#include "plan/search/exhaustive.h"
#include "plan/step.h"
#include "support/checked.h"

/* No one outline may use up the budget, or a later and easier one would never be tried. */
enum { OUTLINE_BUDGET = RD_SEARCH_BUDGET / 4 };
/* Whole layouts take memory, so they get only the first quarter of a plan's budget. */
enum { KEPT_FOR_OUTLINES = RD_SEARCH_BUDGET / 4 * 3 };

typedef struct {
  redist_arena *arena;
  rd_search_problem problem;
  bool related;            /* The ends have common atoms, so a plan may do without a permute. */
  rd_search_problem exact; /* With those atoms, if so. */
  bool recuts; /* Parts of an axis may have to be cut again, which counts cannot show. */
  rd_universe universe;
  int volume_count;
  int32_t volumes[RD_MAX_DIVISORS]; /* The divisors of the largest. */
  int64_t budget;
  int64_t least_doubted; /* The least cost of an outline that was given up on. */
  int64_t cost;          /* Of the sequence. Costs are in tiles of the largest volume. */
  rd_sequence *sequence;
} search;

/* An uneven dimension cannot change, and its parts, like pending reductions, stay in place. */
static rd_digits fixed_digits(const redist_layout *layout) {
  rd_digits fixed = rd_digits_of_partials(layout, 0, layout->partial_count);
  for (int dim = 0; dim < layout->dim_count; dim++) {
    rd_digits digits = rd_digits_of_dim(layout, dim);
    for (int i = 0; i < digits.count && !rd_dim_is_even(layout, dim); i++)
      rd_digits_push(&fixed, digits.items[i]);
  }
  return fixed;
}

static rd_digits movable_digits(const redist_layout *layout, rd_digits atoms) {
  rd_digits fixed = fixed_digits(layout), movable = {0};
  rd_digits_cut_along(&atoms, &fixed);
  rd_stack taken = rd_stack_of_digits(&atoms, &fixed);
  for (int atom = 0; atom < atoms.count; atom++)
    if (!(rd_stack_mask(&taken, taken.depth) >> atom & 1))
      rd_digits_push(&movable, atoms.items[atom]);
  return movable;
}

static rd_end end_of(const redist_layout *layout, const rd_digits *atoms) {
  rd_end end = {.layout = layout, .atoms = movable_digits(layout, *atoms), .volume = 1};
  for (int dim = 0; dim < layout->dim_count; dim++) {
    end.stacks[dim] = rd_stack_of_dim(&end.atoms, layout, dim);
    rd_digits digits = rd_stack_digits(&end.stacks[dim], &end.atoms);
    end.volume *= end.counts[dim] = (int32_t)rd_digits_product(&digits);
  }
  return end;
}

static bool same_fixed_digits(const redist_layout *from, const redist_layout *to) {
  rd_digits old = fixed_digits(from), new = fixed_digits(to);
  return rd_digits_equal(&old, &new) && (old.count == 0 || rd_same_order(from->mesh, to->mesh));
}

static const char *obstacle_to(const redist_layout *from, const redist_layout *to) {
  if (!rd_layout_is_static(from) || !rd_layout_is_static(to))
    return "a size is known only at run time";
  if (rd_layout_overlaps(from) || rd_layout_overlaps(to))
    return "a layout has a halo or a window";
  if (redist_mesh_size(from->mesh) != redist_mesh_size(to->mesh))
    return "the meshes have different numbers of devices";
  for (int dim = 0; dim < from->dim_count; dim++)
    if (!(rd_dim_is_even(from, dim) && rd_dim_is_even(to, dim)) &&
        !rd_dims_equivalent(from, dim, to, dim))
      return "a dimension that changes is not split into equal, contiguous blocks";
  return same_fixed_digits(from, to) ? NULL
                                     : "an uneven split or a pending reduction changes its axes";
}

/* The order of the primes in an atom that neither end uses does not matter. */
static void cut_idle_atoms(rd_digits *atoms, const redist_layout *from, const redist_layout *to) {
  rd_digits old = rd_digits_unused(from), new = rd_digits_unused(to), idle = {0};
  rd_stack in_old = rd_stack_of_digits(atoms, &old), in_new = rd_stack_of_digits(atoms, &new);
  for (int i = 0; i < in_old.depth; i++)
    if (rd_stack_mask(&in_new, in_new.depth) >> in_old.items[i] & 1)
      rd_digits_push(&idle, atoms->items[in_old.items[i]]);
  rd_digits_cut_to_primes(&idle);
  rd_digits_cut_along(atoms, &idle);
}

static int32_t largest_volume(const rd_search_problem *problem) {
  int64_t devices = rd_digits_product(&problem->from.atoms), volume = 1;
  for (int dim = 0; dim < problem->dim_count; dim++)
    volume = rd_gcd(volume * problem->room[dim], devices);
  return (int32_t)volume;
}

static void set_up(search *state, const redist_layout *from, const redist_layout *to) {
  rd_search_problem *problem = &state->problem;
  rd_digits common, old = rd_digits_of_mesh(from->mesh), new = rd_digits_of_mesh(to->mesh);
  rd_digits_cut_for(&old, from);
  rd_digits_cut_for(&new, to);
  *problem =
      (rd_search_problem){end_of(from, &old), end_of(to, &new), .dim_count = from->dim_count};
  for (int dim = 0; dim < from->dim_count; dim++)
    problem->room[dim] =
        rd_dim_is_even(from, dim)
            ? (int32_t)rd_gcd(from->dims[dim].extent, rd_digits_product(&problem->from.atoms))
            : 1;
  problem->largest = largest_volume(problem);
  state->recuts = rd_divides_mixed_axis(from) || rd_divides_mixed_axis(to);
  state->universe = (rd_universe){
      problem, movable_digits(from, rd_digits_of_mesh(from->mesh)), {.arena = state->arena}};
  state->related = rd_common_atoms(from, to, &common);
  if (state->related) {
    cut_idle_atoms(&common, from, to);
    state->exact = *problem;
    state->exact.from = end_of(from, &common);
    state->exact.to = end_of(to, &common);
  }
}

static bool fill(redist_arena *arena, const rd_search_problem *problem, rd_outline *outline,
                 int64_t *budget, rd_sequence *sequence) {
  if (!rd_outline_fill(arena, problem, outline, budget))
    return false;
  *sequence = rd_outline_steps(arena, problem, outline);
  return true;
}

/* Without a permute, the order of an axis's primes has to be settled first. */
static bool fill_each_factoring(search *state, rd_outline *outline, int64_t *budget,
                                rd_sequence *sequence) {
  const rd_digits *whole = &state->exact.from.atoms;
  rd_digits primes = *whole;
  rd_digits_cut_to_primes(&primes);
  do {
    rd_search_problem refined = state->exact;
    rd_end_refine(&refined.from, &primes);
    rd_end_refine(&refined.to, &primes);
    if (fill(state->arena, &refined, outline, budget, sequence))
      return true;
  } while (*budget >= 0 && rd_digits_next_factoring(&primes, whole));
  return false;
}

/* Keeps the sequence, if the outline has one. */
static bool try_outline(search *state, rd_outline *outline, int64_t cost) {
  int64_t allowed = rd_min(state->budget, OUTLINE_BUDGET), budget = allowed;
  rd_sequence *sequence = state->sequence;
  bool found = outline->permutes
                   ? fill(state->arena, &state->problem, outline, &budget, sequence)
                   : state->related && fill_each_factoring(state, outline, &budget, sequence);
  state->budget -= allowed - budget;
  if (!found && state->recuts) {
    bool one_mesh = rd_mesh_equal(state->problem.from.layout->mesh, state->problem.to.layout->mesh);
    budget = allowed = one_mesh ? state->budget - KEPT_FOR_OUTLINES : -1;
    found = rd_fill_exhaustively(&state->universe, outline, &budget, sequence);
    state->budget -= allowed - budget;
  }
  if (found)
    state->cost = cost;
  else if (budget < 0)
    state->least_doubted = rd_min(state->least_doubted, cost);
  return found;
}

static bool can_afford(search *state, int64_t cost) {
  if (state->budget < 0)
    state->least_doubted = rd_min(state->least_doubted, cost);
  return state->budget >= 0;
}

/* The outlines that share one volume and a number of moves, and so a cost. */
typedef struct {
  int64_t cost;
  int32_t volume;
  int moves, gathers;
} level;

/* The least cost from a volume to the destination's. */
static int64_t cost_to_finish(const rd_search_problem *problem, int32_t volume) {
  return problem->to.volume % volume == 0 ? 0 : problem->largest / problem->to.volume;
}

static level level_of(const rd_search_problem *problem, int32_t volume, int moves) {
  return (level){(int64_t)moves * (problem->largest / volume) + cost_to_finish(problem, volume),
                 volume, moves, volume > problem->to.volume};
}

static int compare_levels(const void *a, const void *b) {
  const level *left = a, *right = b;
  if (left->cost != right->cost)
    return left->cost < right->cost ? -1 : 1;
  if (left->moves + left->gathers != right->moves + right->gathers)
    return left->moves + left->gathers - right->moves - right->gathers;
  return left->moves != right->moves ? left->moves - right->moves : left->volume - right->volume;
}

/* A permute is one message, so those with more of them come first. Two in a row are one. */
static bool try_level(search *state, level at) {
  rd_outline outline = rd_outline_at(at.volume, at.moves);
  for (outline.permutes = 1U << at.moves; outline.permutes-- > 0 && can_afford(state, at.cost);)
    if (!(outline.permutes & outline.permutes >> 1) && try_outline(state, &outline, at.cost))
      return true;
  return false;
}

static bool try_levels(search *state, level last) {
  const rd_search_problem *problem = &state->problem;
  RD_VECTOR(level) levels = {0};
  for (int i = 0; i < state->volume_count; i++)
    for (int moves = 0; moves <= last.moves; moves++) {
      level at = level_of(problem, state->volumes[i], moves);
      if (at.volume % problem->from.volume == 0 && at.volume % problem->to.volume == 0 &&
          compare_levels(&at, &last) <= 0)
        RD_PUSH(state->arena, &levels, at);
    }
  qsort(levels.items, (size_t)levels.count, sizeof(level), compare_levels);
  for (int i = 0; i < levels.count; i++)
    if (try_level(state, levels.items[i]))
      return true;
  return false;
}

/* Two slices, gathers or permutes in a row are one. Slicing before a gather costs nothing, so a
 * gather may as well start at the largest volume. */
static bool is_worth_trying(const rd_search_problem *problem, const rd_outline *outline) {
  redist_step_kind kind = rd_outline_kind(outline, outline->moves);
  int32_t old = outline->volumes[outline->moves - 1], new = outline->volumes[outline->moves];
  return (kind == REDIST_STEP_ALL_TO_ALL || kind != rd_outline_kind(outline, outline->moves - 1)) &&
         (kind == REDIST_STEP_ALL_GATHER ? old == problem->largest : new % old == 0) &&
         new >= rd_min(problem->from.volume, problem->to.volume);
}

/* Tries each way to go on from the outline's moves that changes volume and beats the sequence. */
static void try_detours(search *state, rd_outline *outline, int64_t cost, bool changes_volume) {
  const rd_search_problem *problem = &state->problem;
  int stage = outline->moves;
  int32_t volume = outline->volumes[stage];
  int64_t least = cost + cost_to_finish(problem, volume);
  state->budget -= state->volume_count;
  if (least >= state->cost || !can_afford(state, least))
    return;
  if (changes_volume && volume % problem->to.volume == 0 && try_outline(state, outline, least))
    return;
  if (stage + 1 == RD_MAX_STAGES) {
    state->least_doubted = rd_min(state->least_doubted, least + 1);
    return;
  }
  outline->moves++;
  for (int i = state->volume_count - 1; i >= 0; i--) {
    int32_t next = outline->volumes[stage + 1] = state->volumes[i];
    for (int permute = next == volume; permute >= 0; permute--) {
      outline->permutes = (outline->permutes & ((1U << stage) - 1)) | (uint32_t)permute << stage;
      if (is_worth_trying(problem, outline))
        try_detours(state, outline, cost + (next > volume ? 0 : problem->largest / next),
                    changes_volume || next != volume);
    }
  }
  outline->moves--;
}

static void find_cheapest(search *state) {
  const rd_search_problem *problem = &state->problem;
  state->volume_count = rd_list_divisors(problem->largest, state->volumes);
  rd_outline outline = rd_outline_fallback(problem);
  level last = level_of(problem, problem->largest, outline.moves);
  state->cost = last.cost;
  if (!try_levels(state, last))
    *state->sequence = rd_outline_steps(state->arena, problem, &outline);
  for (int i = state->volume_count - 1; i >= 0; i--) {
    outline = rd_outline_at(state->volumes[i], 0);
    if (state->volumes[i] % problem->from.volume == 0)
      try_detours(state, &outline, 0, false);
  }
  state->sequence->complete = state->cost <= state->least_doubted;
}

const char *rd_search(redist_arena *arena, const redist_layout *from, const redist_layout *to,
                      int64_t *budget, rd_sequence *sequence) {
  const redist_layout *plain_from = rd_layout_simplify(arena, from);
  const redist_layout *plain_to = rd_layout_simplify(arena, to);
  const char *obstacle = obstacle_to(plain_from, plain_to);
  if (obstacle)
    return obstacle;
  search state = {
      .arena = arena, .budget = *budget, .least_doubted = INT64_MAX, .sequence = sequence};
  set_up(&state, plain_from, plain_to);
  find_cheapest(&state);
  *budget = state.budget;
  for (int i = 0; i < sequence->count; i++) {
    redist_layout *layout = RD_COPY(arena, redist_layout, sequence->steps[i].layout, 1);
    layout->partial_count = to->partial_count;
    layout->partials = (layout->mesh == to->mesh ? to : from)->partials;
    sequence->steps[i].layout = i == sequence->count - 1 ? to : layout;
  }
  return NULL;
}
