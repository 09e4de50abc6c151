/* Turns an outline into steps, by naming the axes of each segment. */
#include "layout/compare.h"
#include "plan/derive.h"
#include "plan/search/outline.h"

/* Cuts an end's atoms into primes, in the order in which its seats have them. */
static void refine_for(rd_end *end, const rd_seat *seats, int count, int stage) {
  rd_digits atoms = end->atoms;
  for (int dim = 0; dim < end->layout->dim_count; dim++) {
    rd_digits digits = rd_stack_digits(&end->stacks[dim], &end->atoms);
    rd_digit *digit = digits.items;
    for (const rd_seat *seat = seats; seat < seats + count; seat++) {
      if (seat->dim != dim || !(seat->stages >> stage & 1) || digit == digits.items + digits.count)
        continue;
      digit->size /= seat->prime;
      rd_digits_cut(&atoms, (int64_t)digit->stride * digit->size);
      digit += digit->size == 1;
    }
  }
  rd_digits_cut_to_primes(&atoms);
  rd_end_refine(end, &atoms);
}

static int list_all_seats(const rd_search_problem *problem, const rd_outline *outline, int first,
                          rd_seat *seats) {
  int count = 0;
  for (int dim = 0; dim < problem->dim_count; dim++)
    count += rd_list_seats(problem, outline, dim, first, seats + count);
  return count;
}

static const redist_layout *layout_at(redist_arena *arena, const rd_end *end, const rd_seat *seats,
                                      int count, int stage) {
  redist_dim *dims;
  const redist_layout *layout = rd_layout_edit(arena, end->layout, &dims);
  for (int dim = 0; dim < layout->dim_count; dim++) {
    rd_digits digits = {0};
    for (const rd_seat *seat = seats; seat < seats + count; seat++)
      if (seat->dim == dim && (seat->stages >> stage & 1))
        rd_digits_push(&digits, end->atoms.items[seat->atom]);
    if (rd_dim_is_even(end->layout, dim))
      dims[dim] = rd_digits_dim(arena, layout->mesh, &digits, dims[dim].extent);
  }
  return layout;
}

static void add_segment(redist_arena *arena, rd_search_problem problem, const rd_outline *outline,
                        int first, const redist_layout **layouts) {
  int last = rd_segment_end(outline, first);
  bool at_destination = first > 0 && last == outline->moves;
  rd_end *end = at_destination ? &problem.to : &problem.from;
  rd_seat seats[RD_MAX_SEATS];
  int count = list_all_seats(&problem, outline, first, seats);
  refine_for(end, seats, count, at_destination ? last : 0);
  list_all_seats(&problem, outline, first, seats);
  /* This cannot fail: the search has checked a segment with both ends, and with at most one the
   * seats can be served in order, starting from that end. */
  rd_choose_atoms(&end->atoms, NULL, seats, count);
  for (int stage = first; stage <= last; stage++)
    layouts[stage] = layout_at(arena, end, seats, count, stage);
}

rd_sequence rd_sequence_through(redist_arena *arena, const rd_search_problem *problem,
                                const rd_outline *outline, const redist_layout *const *layouts) {
  RD_VECTOR(redist_step) steps = {0};
  for (int stage = outline->volumes[0] == problem->from.volume; stage <= outline->moves; stage++)
    RD_PUSH(arena, &steps,
            (redist_step){.kind = rd_outline_kind(outline, stage), .layout = layouts[stage]});
  if (outline->volumes[outline->moves] > problem->to.volume)
    RD_PUSH(arena, &steps,
            (redist_step){.kind = REDIST_STEP_ALL_GATHER, .layout = problem->to.layout});
  return (rd_sequence){.count = steps.count, .steps = steps.items};
}

rd_sequence rd_outline_steps(redist_arena *arena, const rd_search_problem *problem,
                             const rd_outline *outline) {
  const redist_layout *layouts[RD_MAX_STAGES] = {0};
  for (int first = 0; first <= outline->moves; first = rd_segment_end(outline, first) + 1)
    add_segment(arena, *problem, outline, first, layouts);
  return rd_sequence_through(arena, problem, outline, layouts);
}
