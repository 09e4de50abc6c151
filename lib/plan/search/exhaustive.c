/* Counts and prime atoms fix the order of each axis's primes. But parts of an axis that meet in a
 * dimension can be cut again elsewhere: a 2 and then a 3 are also a 3 and then a 2. */
#include "plan/search/exhaustive.h"

#include "layout/compare.h"
#include "plan/derive.h"
#include "support/checked.h"

/* The budget is charged 1 for each pair of layouts, and this for each part that is tried. */
enum { PART_WORK = 16 };

/* Neighbouring parts of one axis are always merged. */
typedef struct {
  rd_digits digits;
  int64_t count;
} stack;

static const stack empty = {.count = 1};

typedef struct {
  const stack **stacks;
} node;

typedef RD_VECTOR(node) nodes;

typedef struct {
  redist_arena *arena;
  const rd_search_problem *problem;
  int64_t *budget;
  const stack *building[REDIST_MAX_DIMS];
  nodes *found;
} lister;

static bool continues(const redist_mesh *mesh, const rd_digits *digits, rd_digit next) {
  return digits->count > 0 && digits->items[digits->count - 1].stride == rd_digit_top(next) &&
         rd_digit_part(mesh, digits->items[digits->count - 1]).axis ==
             rd_digit_part(mesh, next).axis;
}

static void list_layouts(lister *all, int dim, const stack *pile, const rd_digits *unused,
                         int64_t volume);

/* Pushes a part of the unused digit `index`. */
static void list_with(lister *all, int dim, const stack *pile, rd_digits unused, int index,
                      rd_digit part, int64_t volume) {
  if (continues(all->problem->from.layout->mesh, &pile->digits, part))
    return;
  *all->budget -= PART_WORK;
  stack *higher = RD_COPY(all->arena, stack, pile, 1);
  rd_digits_push(&higher->digits, part);
  higher->count *= part.size;
  rd_digit whole = unused.items[index];
  unused.items[index] = unused.items[--unused.count];
  rd_digits_push(&unused, (rd_digit){(int32_t)rd_digit_top(part),
                                     (int32_t)(rd_digit_top(whole) / rd_digit_top(part))});
  rd_digits_push(&unused, (rd_digit){whole.stride, part.stride / whole.stride});
  list_layouts(all, dim, higher, &unused, volume / part.size);
}

static void list_layouts(lister *all, int dim, const stack *pile, const rd_digits *unused,
                         int64_t volume) {
  if (--*all->budget < 0)
    return;
  all->building[dim] = pile;
  if (dim + 1 < all->problem->dim_count) {
    list_layouts(all, dim + 1, &empty, unused, volume);
  } else if (volume == 1) {
    RD_PUSH(all->arena, all->found,
            (node){RD_COPY(all->arena, const stack *, all->building, dim + 1)});
    *all->budget -= PART_WORK;
  }
  int64_t room = rd_gcd(all->problem->room[dim] / pile->count, volume);
  for (int i = 0; i < unused->count && room > 1 && *all->budget >= 0; i++) {
    rd_digit whole = unused->items[i];
    int32_t divisors[RD_MAX_DIVISORS];
    int count = rd_list_divisors(whole.size, divisors);
    for (int size = 1; size < count; size++)
      for (int low = 0; low < count && room % divisors[size] == 0 && --*all->budget >= 0; low++)
        if (whole.size / divisors[size] % divisors[low] == 0)
          list_with(all, dim, pile, *unused, i,
                    (rd_digit){whole.stride * divisors[low], divisors[size]}, volume);
  }
}

/* Whether each block of `fine` lies in the same rank's block of `coarse`. */
static bool refines(const rd_digits *fine, const rd_digits *coarse) {
  for (int i = 0; i < coarse->count; i++)
    if (i == fine->count || rd_digit_top(fine->items[i]) != rd_digit_top(coarse->items[i]) ||
        fine->items[i].size % coarse->items[i].size != 0 ||
        (i + 1 < coarse->count && fine->items[i].size != coarse->items[i].size))
      return false;
  return true;
}

static bool refines_end(const rd_search_problem *problem, const node *at, const rd_end *end) {
  for (int dim = 0; dim < problem->dim_count; dim++) {
    if (end->counts[dim] == 1)
      continue;
    rd_digits digits = rd_digits_of_dim(end->layout, dim);
    if (!refines(&at->stacks[dim]->digits, &digits))
      return false;
  }
  return true;
}

static bool is_step(redist_step_kind kind, int dim_count, const node *from, const node *to) {
  for (int dim = 0; dim < dim_count; dim++) {
    const stack *old = from->stacks[dim], *new = to->stacks[dim];
    if (kind == REDIST_STEP_PERMUTE
            ? old->count != new->count
            : !(kind != REDIST_STEP_ALL_GATHER && refines(&new->digits, &old->digits)) &&
                  !(kind != REDIST_STEP_SLICE && refines(&old->digits, &new->digits)))
      return false;
  }
  return true;
}

static const redist_layout *layout_of(redist_arena *arena, const rd_end *end, const node *at) {
  redist_dim *dims;
  const redist_layout *layout = rd_layout_edit(arena, end->layout, &dims);
  for (int dim = 0; dim < layout->dim_count; dim++)
    if (rd_dim_is_even(end->layout, dim))
      dims[dim] = rd_digits_dim(arena, layout->mesh, &at->stacks[dim]->digits, dims[dim].extent);
  return layout;
}

static nodes *layouts_at(rd_universe *all, int32_t volume, int64_t *budget) {
  redist_arena *arena = all->by_volume.arena;
  nodes *found = rd_map_get_bytes(&all->by_volume, &volume, sizeof volume);
  if (!found) {
    found = RD_NEW(arena, nodes, 1);
    list_layouts(&(lister){arena, all->problem, budget, .found = found}, 0, &empty, &all->movable,
                 volume);
    rd_map_put_bytes(&all->by_volume, &volume, sizeof volume, found);
  }
  return found;
}

typedef struct {
  redist_arena *arena;
  const rd_search_problem *problem;
  const rd_outline *outline;
  int64_t *budget;
  RD_VECTOR(const node *) open[RD_MAX_STAGES]; /* Those not yet tried at each stage. */
  const redist_layout *layouts[RD_MAX_STAGES];
} walk;

static void open_stage(walk *state, int stage, const nodes *listed) {
  const rd_search_problem *problem = state->problem;
  *state->budget -= listed->count;
  for (const node *at = listed->items; at < listed->items + listed->count; at++)
    if ((stage > 0 || refines_end(problem, at, &problem->from)) &&
        (stage < state->outline->moves || refines_end(problem, at, &problem->to)))
      RD_PUSH(state->arena, &state->open[stage], at);
}

static bool walk_from(walk *state, int stage, const node *before) {
  if (stage > state->outline->moves)
    return true;
  redist_step_kind kind = rd_outline_kind(state->outline, stage);
  const node **open = state->open[stage].items;
  for (int i = state->open[stage].count - 1; i >= 0 && --*state->budget >= 0; i--) {
    const node *at = open[i];
    if (before && !is_step(kind, state->problem->dim_count, before, at))
      continue;
    open[i] = open[--state->open[stage].count];
    if (walk_from(state, stage + 1, at)) {
      state->layouts[stage] = layout_of(state->arena, &state->problem->from, at);
      return true;
    }
  }
  return false;
}

bool rd_fill_exhaustively(rd_universe *all, const rd_outline *outline, int64_t *budget,
                          rd_sequence *sequence) {
  walk state = {all->by_volume.arena, all->problem, outline, .budget = budget};
  for (int stage = 0; stage <= outline->moves && *budget >= 0; stage++)
    open_stage(&state, stage, layouts_at(all, outline->volumes[stage], budget));
  if (!walk_from(&state, 0, NULL))
    return false;
  *sequence = rd_sequence_through(state.arena, all->problem, outline, state.layouts);
  return true;
}
