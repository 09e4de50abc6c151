/* What makes an outline valid, and the seats that it implies. */
#include "plan/search/outline.h"

#include "support/checked.h"

/* Two heights cut the same stack unless it fell below both in between. Then one must divide the
 * other: a stack of a 2 and then a 3 cannot be cut at 3. */
bool rd_heights_add(rd_heights *heights, int32_t height) {
  int32_t lowest = INT32_MAX;
  for (int i = heights->count - 1; i >= 0; i--) {
    int32_t low = (int32_t)rd_min(heights->items[i], height);
    int32_t high = (int32_t)rd_max(heights->items[i], height);
    if (lowest >= low && high % low != 0)
      return false;
    lowest = (int32_t)rd_min(lowest, heights->items[i]);
  }
  heights->items[heights->count++] = height;
  return true;
}

rd_heights rd_heights_of_end(const rd_end *end, int dim) {
  rd_heights heights = {0};
  int32_t height = 1;
  for (int i = 0; i < end->stacks[dim].depth; i++)
    heights.items[heights.count++] = height *= end->atoms.items[end->stacks[dim].items[i]].size;
  return heights;
}

bool rd_heights_finish(rd_heights *heights, const rd_end *end, int dim) {
  int32_t height = end->counts[dim];
  if (heights->items[heights->count - 1] % height != 0)
    return false;
  for (int i = end->stacks[dim].depth - 1; i >= 0; i--) {
    if (!rd_heights_add(heights, height))
      return false;
    height /= end->atoms.items[end->stacks[dim].items[i]].size;
  }
  return true;
}

rd_outline rd_outline_at(int32_t volume, int moves) {
  rd_outline outline = {.moves = moves};
  for (int stage = 0; stage < RD_MAX_STAGES; stage++)
    outline.volumes[stage] = volume;
  return outline;
}

redist_step_kind rd_outline_kind(const rd_outline *outline, int stage) {
  if (stage == 0 || outline->volumes[stage] > outline->volumes[stage - 1])
    return REDIST_STEP_SLICE;
  if (outline->volumes[stage] < outline->volumes[stage - 1])
    return REDIST_STEP_ALL_GATHER;
  return outline->permutes >> (stage - 1) & 1 ? REDIST_STEP_PERMUTE : REDIST_STEP_ALL_TO_ALL;
}

int rd_segment_end(const rd_outline *outline, int first) {
  int last = first;
  while (last < outline->moves && !(outline->permutes >> last & 1))
    last++;
  return last;
}

/* *start becomes the index of the segment's first stage. */
static bool segment_heights(const rd_search_problem *problem, const rd_outline *outline, int dim,
                            int first, rd_heights *heights, int *start) {
  int last = rd_segment_end(outline, first);
  *heights = first == 0 ? rd_heights_of_end(&problem->from, dim) : (rd_heights){0};
  *start = heights->count;
  for (int stage = first; stage <= last; stage++)
    if (!rd_heights_add(heights, outline->counts[dim][stage]))
      return false;
  return last < outline->moves || rd_heights_finish(heights, &problem->to, dim);
}

bool rd_outline_is_valid(const rd_search_problem *problem, const rd_outline *outline) {
  rd_heights heights;
  int start;
  for (int dim = 0; dim < problem->dim_count; dim++)
    for (int first = 0; first <= outline->moves; first = rd_segment_end(outline, first) + 1)
      if (!segment_heights(problem, outline, dim, first, &heights, &start))
        return false;
  return true;
}

/* The lowest height above `floor` at which the stack at index `at` was, or will be, cut. */
static int32_t next_cut(const rd_heights *heights, int at, int32_t floor) {
  int32_t cut = heights->items[at];
  for (int step = -1; step <= 1; step += 2)
    for (int i = at; i >= 0 && i < heights->count && heights->items[i] > floor; i += step)
      cut = (int32_t)rd_min(cut, heights->items[i]);
  return cut;
}

static int atom_at(const rd_end *end, int dim, int depth) {
  return depth < end->stacks[dim].depth ? end->stacks[dim].items[depth] : -1;
}

int rd_list_seats(const rd_search_problem *problem, const rd_outline *outline, int dim, int first,
                  rd_seat *seats) {
  rd_heights heights;
  int start, count = 0, last = rd_segment_end(outline, first);
  segment_heights(problem, outline, dim, first, &heights, &start);
  rd_seat *stack[RD_MAX_DIGITS] = {0};
  for (int stage = first; stage <= last; stage++) {
    int at = start + stage - first, depth = 0;
    int32_t before = stage == first ? 1 : heights.items[at - 1];
    for (int32_t height = 1; height < heights.items[at]; height *= stack[depth++]->prime) {
      if (height >= before) {
        stack[depth] = &seats[count++];
        *stack[depth] =
            (rd_seat){rd_least_prime(next_cut(&heights, at, height) / height), 0, (uint8_t)dim,
                      (uint8_t)depth, stage == 0 ? atom_at(&problem->from, dim, depth) : -1};
      }
      stack[depth]->stages |= 1U << stage;
      if (stage == outline->moves && stack[depth]->atom < 0)
        stack[depth]->atom = atom_at(&problem->to, dim, depth);
    }
  }
  return count;
}

void rd_end_refine(rd_end *end, const rd_digits *atoms) {
  for (int dim = 0; dim < end->layout->dim_count; dim++) {
    rd_digits digits = rd_stack_digits(&end->stacks[dim], &end->atoms);
    end->stacks[dim] = rd_stack_of_digits(atoms, &digits);
  }
  end->atoms = *atoms;
}
