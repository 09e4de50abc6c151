/* Rewrites a sequence to normal form.
 *
 * The rules work on moves of one prime, which makes composite axes no special case. They ignore
 * which axis a prime is: a permute can rename axes at no cost in memory, so permutes are dropped
 * first and put back last, where the names do not line up. For neighbours with the same prime:
 *
 *   allgather(a);   dynslice(b)     ->  alltoall(a, b), or nothing if a = b
 *   allgather(a);   alltoall(b, a)  ->  allgather(b)
 *   alltoall(a, b); dynslice(a)     ->  dynslice(b)
 *   alltoall(a, b); alltoall(b, c)  ->  alltoall(a, c), or nothing if a = c
 *
 * Any other pair that is out of order is swapped. That is safe because the second move could only
 * depend on the first for room in a dimension or for a free axis, of its own prime, and the rules
 * cover those cases. Each rewrite shortens the list or removes an inversion, so rewriting ends. */
#include <string.h>

#include "plan/paper/moves.h"
#include "support/error.h"

typedef RD_VECTOR(rd_move) move_list;

static int phase_of(redist_collective_kind kind) {
  return kind == REDIST_DYNSLICE ? 0 : kind == REDIST_ALLGATHER ? 2 : 1;
}

static bool fuse(rd_move first, rd_move second, rd_move *fused) {
  if (first.digit.size != second.digit.size)
    return false;
  if (first.to == second.from && first.from != RD_MESH && second.to != RD_MESH)
    *fused = (rd_move){first.from, second.to, first.digit};
  else if (first.from == second.to &&
           phase_of(rd_move_kind(first)) > phase_of(rd_move_kind(second)))
    *fused = (rd_move){second.from, first.to, second.digit};
  else
    return false;
  return true;
}

static void remove_move(move_list *moves, int at) {
  memmove(&moves->items[at], &moves->items[at + 1],
          (size_t)(--moves->count - at) * sizeof(rd_move));
}

/* Whether a rule applied to the moves at `at` and after it. */
static bool rewrite(move_list *moves, int at) {
  rd_move first = moves->items[at], second = moves->items[at + 1], fused;
  if (fuse(first, second, &fused)) {
    moves->items[at] = fused;
    remove_move(moves, at + 1);
    if (fused.from == fused.to)
      remove_move(moves, at);
    return true;
  }
  if (phase_of(rd_move_kind(first)) <= phase_of(rd_move_kind(second)))
    return false;
  moves->items[at] = second;
  moves->items[at + 1] = first;
  return true;
}

static redist_sequence normalize_moves(redist_arena *arena, const redist_layout *from,
                                       move_list moves, const redist_layout *to) {
  for (int at = 0; at + 1 < moves.count;)
    at = !rewrite(&moves, at) ? at + 1 : at > 0 ? at - 1 : 0;
  rd_chain chain = {0};
  rd_chain_realize(arena, &chain, from, moves.items, moves.count, to);
  return rd_chain_sequence(arena, from, &chain);
}

static void add_moves(redist_arena *arena, move_list *moves, int from, int to, rd_digits digits) {
  rd_digits_cut_to_primes(&digits);
  for (int i = 0; i < digits.count; i++)
    RD_PUSH(arena, moves,
            (rd_move){from, to, digits.items[from == RD_MESH ? i : digits.count - 1 - i]});
}

redist_sequence rd_normal_form_between(redist_arena *arena, const redist_layout *from,
                                       const redist_layout *to) {
  move_list moves = {0};
  for (int d = from->dim_count - 1; d >= 0; d--)
    add_moves(arena, &moves, d, RD_MESH, rd_digits_of_dim(from, d));
  for (int d = 0; d < to->dim_count; d++)
    add_moves(arena, &moves, RD_MESH, d, rd_digits_of_dim(to, d));
  return normalize_moves(arena, from, moves, to);
}

static void add_collective(redist_arena *arena, move_list *moves, const redist_collective *step,
                           const redist_layout *before, const redist_layout *after) {
  if (step->kind == REDIST_ALLPERMUTE)
    return;
  bool slices = step->kind == REDIST_DYNSLICE;
  rd_digits digits;
  const redist_layout *longer = slices ? after : before;
  rd_digits merged = rd_type_digits(arena, longer, step->dim);
  rd_type_suffix(rd_type_with(arena, longer, step->dim, &merged), slices ? before : after,
                 step->dim, &digits);
  int target = step->kind == REDIST_ALLTOALL ? step->to_dim : RD_MESH;
  add_moves(arena, moves, slices ? RD_MESH : step->dim, slices ? step->dim : target, digits);
}

static bool is_normal(redist_sequence sequence) {
  for (int i = 1; i < sequence.count; i++)
    if (phase_of(sequence.collectives[i - 1].kind) > phase_of(sequence.collectives[i].kind))
      return false;
  return true;
}

static redist_status to_normal_form(redist_arena *arena, const redist_layout *from,
                                    redist_sequence sequence, redist_sequence *normal,
                                    redist_error *error) {
  const redist_step *steps;
  RD_TRY(redist_interpret(arena, from, sequence, &steps, error));
  if (is_normal(sequence)) {
    *normal = sequence;
    return REDIST_OK;
  }
  move_list moves = {0};
  const redist_layout *type = from;
  for (int i = 0; i < sequence.count; type = steps[i++].layout)
    add_collective(arena, &moves, &sequence.collectives[i], type, steps[i].layout);
  *normal = normalize_moves(arena, from, moves, type);
  return REDIST_OK;
}

redist_status redist_to_normal_form(redist_arena *arena, const redist_layout *from,
                                    redist_sequence sequence, redist_sequence *normal,
                                    redist_error *error) {
  RD_RETURN_GUARDED(arena, error, to_normal_form(arena, from, sequence, normal, error));
}
