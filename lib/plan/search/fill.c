/* Fills in an outline one dimension at a time. Dimensions constrain each other only through the
 * volume of each stage and, where no permute renames them, through the atoms that they take. */
#include <stdlib.h>
#include <string.h>

#include "plan/search/outline.h"
#include "support/checked.h"
#include "support/map.h"

/* The budget is charged 1 for each count or course that is looked at, and this for keeping a course
 * or checking seats. */
enum { HEAVY_WORK = 16 };

/* One dimension's block counts through the stages. */
typedef struct {
  int32_t counts[RD_MAX_STAGES];
  int changes, order;
} course;

typedef struct {
  RD_VECTOR(course) courses;
  /* Over this dimension and those before it, each stage's volume is a multiple of `least` and
   * divides `most`. */
  int64_t least[RD_MAX_STAGES], most[RD_MAX_STAGES];
} choices;

typedef struct {
  redist_arena *arena;
  const rd_search_problem *problem;
  rd_outline *outline;
  int64_t *budget;
  choices dims[REDIST_MAX_DIMS];
  int32_t divisors[RD_MAX_DIVISORS];
  int divisor_count;
  uint32_t from_atoms, to_atoms;
  uint16_t reserved[RD_MAX_DIGITS]; /* The stages in which an end needs each atom. */
  rd_seat seats[RD_MAX_SEATS];
  rd_map dead_ends;
} filler;

/* Without a permute, what is never popped must be the same in both ends, and one end's atom cannot
 * be here while the other end has it elsewhere. */
static bool seat_respects_ends(const filler *fill, const rd_seat *seat) {
  const rd_stack *from = &fill->problem->from.stacks[seat->dim];
  const rd_stack *to = &fill->problem->to.stacks[seat->dim];
  if (!(seat->stages & 1) || !(seat->stages >> fill->outline->moves) || seat->atom < 0)
    return true;
  if (seat->depth >= from->depth)
    return !(fill->from_atoms >> seat->atom & 1);
  if (seat->depth >= to->depth)
    return !(fill->to_atoms >> seat->atom & 1);
  return seat->atom == to->items[seat->depth];
}

static bool respects_ends(filler *fill, int dim) {
  *fill->budget -= HEAVY_WORK;
  int count = rd_list_seats(fill->problem, fill->outline, dim, 0, fill->seats);
  for (int i = 0; i < count; i++)
    if (!seat_respects_ends(fill, &fill->seats[i]))
      return false;
  return true;
}

static void add_course(filler *fill, int dim, rd_heights heights) {
  const rd_outline *outline = fill->outline;
  const int32_t *counts = outline->counts[dim];
  if (!rd_heights_finish(&heights, &fill->problem->to, dim) ||
      (!outline->permutes && !respects_ends(fill, dim)))
    return;
  *fill->budget -= HEAVY_WORK;
  course found = {.order = fill->dims[dim].courses.count};
  memcpy(found.counts, counts, sizeof found.counts);
  for (int stage = 0; stage < outline->moves; stage++)
    found.changes += counts[stage] != counts[stage + 1];
  RD_PUSH(fill->arena, &fill->dims[dim].courses, found);
}

static bool may_follow(const filler *fill, int dim, int stage) {
  const int32_t *counts = fill->outline->counts[dim];
  int32_t before = stage > 0 ? counts[stage - 1] : fill->problem->from.counts[dim];
  redist_step_kind kind = rd_outline_kind(fill->outline, stage);
  return fill->problem->room[dim] % counts[stage] == 0 &&
         fill->outline->volumes[stage] % counts[stage] == 0 &&
         (kind != REDIST_STEP_SLICE || counts[stage] % before == 0) &&
         (kind != REDIST_STEP_ALL_GATHER || before % counts[stage] == 0);
}

static void list_courses(filler *fill, int dim, int stage, rd_heights *heights) {
  int32_t *counts = fill->outline->counts[dim];
  if (stage > fill->outline->moves) {
    add_course(fill, dim, *heights);
  } else if (rd_outline_kind(fill->outline, stage) == REDIST_STEP_PERMUTE) {
    counts[stage] = counts[stage - 1];
    list_courses(fill, dim, stage + 1, &(rd_heights){1, {counts[stage]}});
  } else {
    for (int i = 0; i < fill->divisor_count && --*fill->budget >= 0; i++) {
      counts[stage] = fill->divisors[i];
      int before = heights->count;
      if (may_follow(fill, dim, stage) && rd_heights_add(heights, counts[stage]))
        list_courses(fill, dim, stage + 1, heights);
      heights->count = before;
    }
  }
}

/* Fewer changes mean smaller groups. Lower counts come next, and since the last dimension chooses
 * first, the extra slicing goes to outer dimensions and contiguous runs stay long. */
static int compare_courses(const void *a, const void *b) {
  const course *left = a, *right = b;
  return left->changes != right->changes ? left->changes - right->changes
                                         : left->order - right->order;
}

static bool list_choices(filler *fill, int dim) {
  choices *listed = &fill->dims[dim];
  rd_heights heights = rd_heights_of_end(&fill->problem->from, dim);
  list_courses(fill, dim, 0, &heights);
  if (listed->courses.count == 0)
    return false;
  qsort(listed->courses.items, (size_t)listed->courses.count, sizeof(course), compare_courses);
  for (int stage = 0; stage <= fill->outline->moves; stage++) {
    int64_t least = 0, most = 1, volume = fill->outline->volumes[stage];
    for (int i = 0; i < listed->courses.count; i++) {
      int64_t count = listed->courses.items[i].counts[stage];
      least = rd_gcd(least, count);
      most *= count / rd_gcd(most, count);
    }
    listed->least[stage] = least * (dim > 0 ? listed[-1].least[stage] : 1);
    listed->most[stage] = rd_gcd(most * (dim > 0 ? listed[-1].most[stage] : 1), volume);
    if (volume % listed->least[stage] != 0)
      return false;
  }
  return true;
}

/* What is left to do once the later dimensions have chosen. */
typedef struct {
  uint64_t seats; /* A hash of the seats so far that ignores their order and their dimensions. */
  int32_t dim, seat_count;
  int32_t volumes[RD_MAX_STAGES];
} leftover;

static uint64_t hash_seat(const rd_seat *seat) {
  uint64_t hash = (uint64_t)seat->prime << 32 | (uint64_t)seat->stages << 8 | (uint8_t)seat->atom;
  for (int round = 0; round < 2; round++)
    hash = (hash ^ hash >> 31) * 0x9E3779B97F4A7C15U;
  return hash ^ hash >> 29;
}

static bool take_volumes(const filler *fill, const course *taken, leftover *rest) {
  for (int stage = 0; stage <= fill->outline->moves; stage++) {
    if (rest->volumes[stage] % taken->counts[stage] != 0)
      return false;
    int32_t volume = rest->volumes[stage] /= taken->counts[stage];
    if (rest->dim < 0 ? volume != 1
                      : volume % fill->dims[rest->dim].least[stage] != 0 ||
                            fill->dims[rest->dim].most[stage] % volume != 0)
      return false;
  }
  return true;
}

static bool take_atoms(filler *fill, int dim, leftover *rest) {
  *fill->budget -= HEAVY_WORK;
  int first = rest->seat_count;
  rest->seat_count += rd_list_seats(fill->problem, fill->outline, dim, 0, &fill->seats[first]);
  for (int i = first; i < rest->seat_count; i++)
    rest->seats += hash_seat(&fill->seats[i]);
  rd_seat trial[RD_MAX_SEATS];
  memcpy(trial, fill->seats, (size_t)rest->seat_count * sizeof *trial);
  return rd_choose_atoms(&fill->problem->from.atoms, fill->reserved, trial, rest->seat_count);
}

static bool choose(filler *fill, const leftover *left) {
  int dim = left->dim;
  if (dim < 0)
    return true;
  if (rd_map_get_bytes(&fill->dead_ends, left, sizeof *left))
    return false;
  for (int i = 0; i < fill->dims[dim].courses.count && --*fill->budget >= 0; i++) {
    const course *taken = &fill->dims[dim].courses.items[i];
    leftover rest = *left;
    rest.dim--;
    if (!take_volumes(fill, taken, &rest))
      continue;
    memcpy(fill->outline->counts[dim], taken->counts, sizeof taken->counts);
    if ((fill->outline->permutes || take_atoms(fill, dim, &rest)) && choose(fill, &rest))
      return true;
  }
  rd_map_put_bytes(&fill->dead_ends, left, sizeof *left, fill);
  return false;
}

static void reserve_ends(filler *fill) {
  for (int dim = 0; dim < fill->problem->dim_count; dim++) {
    const rd_stack *from = &fill->problem->from.stacks[dim], *to = &fill->problem->to.stacks[dim];
    fill->from_atoms |= rd_stack_mask(from, from->depth);
    fill->to_atoms |= rd_stack_mask(to, to->depth);
  }
  for (int atom = 0; atom < RD_MAX_DIGITS; atom++)
    fill->reserved[atom] = (uint16_t)((fill->from_atoms >> atom & 1) | (fill->to_atoms >> atom & 1)
                                                                           << fill->outline->moves);
}

static bool fill_in(filler *fill) {
  fill->divisor_count = rd_list_divisors(fill->problem->largest, fill->divisors);
  reserve_ends(fill);
  for (int dim = 0; dim < fill->problem->dim_count; dim++)
    if (!list_choices(fill, dim))
      return false;
  leftover all = {.dim = fill->problem->dim_count - 1};
  for (int stage = 0; stage <= fill->outline->moves; stage++)
    all.volumes[stage] = fill->outline->volumes[stage];
  return choose(fill, &all);
}

bool rd_outline_fill(redist_arena *arena, const rd_search_problem *problem, rd_outline *outline,
                     int64_t *budget) {
  rd_mark mark = rd_arena_mark(arena);
  filler fill = {arena, problem, outline, budget, .dead_ends = {.arena = arena}};
  *budget -= HEAVY_WORK;
  bool filled = fill_in(&fill);
  rd_arena_release(arena, mark);
  return filled;
}
