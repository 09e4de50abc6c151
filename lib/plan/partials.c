/* Matches the pending reductions of two layouts. */
#include "plan/partials.h"

#include "layout/compare.h"
#include "plan/stacks.h"
#include "plan/traffic.h"
#include "support/checked.h"

/* Whether each rank that is in both meshes has the same coordinate along both parts. */
static bool same_coordinates(redist_arena *arena, const redist_mesh *a, redist_part a_part,
                             const redist_mesh *b, redist_part b_part) {
  if (redist_part_size(a, a_part) != redist_part_size(b, b_part))
    return false;
  if (rd_same_order(a, b))
    return redist_part_size(a, a_part) == 1 ||
           redist_part_stride(a, a_part) == redist_part_stride(b, b_part);
  rd_mark mark = rd_arena_mark(arena);
  int rank_count = (int)rd_max(redist_mesh_span(a), redist_mesh_span(b));
  const int32_t *in_a = rd_positions(arena, a, rank_count);
  const int32_t *in_b = rd_positions(arena, b, rank_count);
  bool same = true;
  for (int rank = 0; rank < rank_count && same; rank++)
    same = in_a[rank] < 0 || in_b[rank] < 0 ||
           redist_part_coordinate(a, a_part, in_a[rank]) ==
               redist_part_coordinate(b, b_part, in_b[rank]);
  rd_arena_release(arena, mark);
  return same;
}

bool rd_partials_follow(redist_arena *arena, const redist_layout *from, int resolved,
                        const redist_layout *to) {
  if (resolved < 0 || from->partial_count - resolved != to->partial_count)
    return false;
  for (int i = 0; i < to->partial_count; i++) {
    redist_partial old = from->partials[resolved + i], new = to->partials[i];
    if (old.reduction != new.reduction ||
        !same_coordinates(arena, from->mesh, old.part, to->mesh, new.part))
      return false;
  }
  return true;
}

int rd_partials_leading_run(const redist_layout *layout, int limit) {
  int count = 0;
  while (count < limit && layout->partials[count].reduction == layout->partials[0].reduction)
    count++;
  return count;
}

/* A source's pending reductions in pieces. Those of one run share an operator, so they commute. */
typedef struct {
  rd_digits atoms;
  redist_reduction reductions[RD_MAX_DIGITS];
  int runs[RD_MAX_DIGITS];
} pieces;

static bool cut_into_pieces(const redist_layout *from, const rd_digits *kept, pieces *cut) {
  *cut = (pieces){0};
  for (int i = 0; i < from->partial_count; i++) {
    rd_digits atoms = rd_digits_of_partials(from, i, 1);
    if (!rd_digits_cut_along(&atoms, kept))
      return false;
    for (int k = 0; k < atoms.count; k++) {
      int at = cut->atoms.count;
      cut->reductions[at] = from->partials[i].reduction;
      if (at > 0)
        cut->runs[at] = cut->runs[at - 1] + (cut->reductions[at] != cut->reductions[at - 1]);
      rd_digits_push(&cut->atoms, atoms.items[k]);
    }
  }
  return true;
}

/* Marks the pieces that make up one of the destination's reductions. They must be all of it, and
 * of one run, which may not come before *run. */
static bool keep(const pieces *cut, const redist_layout *to, int index, uint32_t *kept, int *run) {
  rd_digits digit = rd_digits_of_partials(to, index, 1);
  rd_stack stack = rd_stack_of_digits(&cut->atoms, &digit);
  for (int i = 0; i < stack.depth; i++) {
    int atom = stack.items[i];
    if (cut->reductions[atom] != to->partials[index].reduction || cut->runs[atom] < *run ||
        (i > 0 && cut->runs[atom] != *run))
      return false;
    *run = cut->runs[atom];
  }
  *kept |= rd_stack_mask(&stack, stack.depth);
  rd_digits found = rd_stack_digits(&stack, &cut->atoms);
  return rd_digits_product(&found) == rd_digits_product(&digit);
}

static bool reorder(redist_arena *arena, const redist_layout *from, const redist_layout *to,
                    rd_arrangement *arrangement) {
  rd_digits kept_digits = rd_digits_of_partials(to, 0, to->partial_count);
  pieces cut;
  uint32_t kept = 0;
  int run = 0, count = 0;
  if (!cut_into_pieces(from, &kept_digits, &cut))
    return false;
  for (int i = 0; i < to->partial_count; i++)
    if (!keep(&cut, to, i, &kept, &run))
      return false;
  redist_partial *partials = RD_NEW(arena, redist_partial, cut.atoms.count + to->partial_count);
  for (int atom = 0; atom < cut.atoms.count; atom++) {
    if (kept >> atom & 1)
      continue;
    if (kept != 0 && cut.runs[atom] > cut.runs[__builtin_ctz(kept)])
      return false;
    partials[count++] =
        (redist_partial){rd_digit_part(from->mesh, cut.atoms.items[atom]), cut.reductions[atom]};
  }
  for (int i = 0; i < to->partial_count; i++)
    partials[count++] = to->partials[i];
  *arrangement = (rd_arrangement){count, partials, true};
  return true;
}

static bool has_trivial_partial(const redist_layout *layout) {
  return rd_digits_of_partials(layout, 0, layout->partial_count).count != layout->partial_count;
}

bool rd_partials_arrange(redist_arena *arena, const redist_layout *from, const redist_layout *to,
                         rd_arrangement *arrangement) {
  int resolved = from->partial_count - to->partial_count;
  bool reorderable = to->partial_count == 0 || rd_mesh_equal(from->mesh, to->mesh);
  bool has_idle_step = resolved > 0 && has_trivial_partial(from) && reorderable;
  if (!has_idle_step && rd_partials_follow(arena, from, resolved, to)) {
    *arrangement = (rd_arrangement){from->partial_count, from->partials, false};
    return true;
  }
  return reorderable && reorder(arena, from, to, arrangement);
}
