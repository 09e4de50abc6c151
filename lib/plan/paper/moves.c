/* Names the axes of prime moves, and joins them into the paper's collectives. */
#include "plan/paper/moves.h"

static const rd_move permute = {RD_MESH, RD_MESH, {0}};

redist_collective_kind rd_move_kind(rd_move move) {
  if (move.from == RD_MESH)
    return move.to == RD_MESH ? REDIST_ALLPERMUTE : REDIST_DYNSLICE;
  return move.to == RD_MESH ? REDIST_ALLGATHER : REDIST_ALLTOALL;
}

/* A free digit of the preferred one's size: that one itself if it is free. */
static rd_digit free_digit(const redist_layout *type, rd_digit preferred) {
  rd_digits unused = rd_digits_unused(type);
  rd_digit found = {0};
  for (int i = unused.count - 1; i >= 0; i--) {
    rd_digit digit = unused.items[i];
    if (rd_digit_contains(digit, preferred))
      return preferred;
    if (digit.size % preferred.size == 0)
      found = (rd_digit){digit.stride * (digit.size / preferred.size), preferred.size};
  }
  return found;
}

static const redist_layout *with_digit(redist_arena *arena, const redist_layout *type, int dim,
                                       rd_digit digit) {
  rd_digits digits = rd_digits_of_dim(type, dim);
  rd_digits_push(&digits, digit);
  return rd_type_with(arena, type, dim, &digits);
}

/* Takes the most minor factor of that prime out of a dimension. Sets *buried if it was not on
 * top. */
static const redist_layout *without_prime(redist_arena *arena, const redist_layout *type, int dim,
                                          rd_digit *taken, bool *buried) {
  rd_digits digits = rd_type_digits(arena, type, dim), rest = {0};
  int at = digits.count - 1;
  while (digits.items[at].size % taken->size != 0)
    at--;
  *buried |= at != digits.count - 1;
  taken->stride = digits.items[at].stride;
  digits.items[at] = (rd_digit){taken->stride * taken->size, digits.items[at].size / taken->size};
  for (int i = 0; i < digits.count; i++)
    rd_digits_push(&rest, digits.items[i]);
  return rd_type_with(arena, type, dim, &rest);
}

/* Adds a permute if the alltoalls that start `moves`, and leave one dimension, would not find their
 * primes on top of it. */
static const redist_layout *uncover(redist_arena *arena, rd_chain *chain, const redist_layout *type,
                                    const rd_move *moves, int count) {
  const redist_layout *uncovered = type;
  rd_digits taken = {0};
  bool buried = false;
  for (const rd_move *move = moves;
       move < moves + count && move->from == moves->from && move->to != RD_MESH; move++) {
    rd_digit digit = move->digit;
    uncovered = without_prime(arena, uncovered, move->from, &digit, &buried);
    rd_digits_push(&taken, digit);
  }
  if (!buried)
    return type;
  while (taken.count > 0)
    uncovered = with_digit(arena, uncovered, moves->from, taken.items[--taken.count]);
  RD_PUSH(arena, chain, (rd_typed_move){permute, uncovered});
  return uncovered;
}

/* Adds the first of the moves. */
static const redist_layout *add_forward(redist_arena *arena, rd_chain *chain,
                                        const redist_layout *type, const rd_move *moves,
                                        int count) {
  rd_move move = moves[0];
  bool buried = false;
  if (move.from == RD_MESH)
    move.digit = free_digit(type, move.digit);
  else
    type = without_prime(arena, uncover(arena, chain, type, moves, count), move.from, &move.digit,
                         &buried);
  type = with_digit(arena, type, move.to, move.digit);
  RD_PUSH(arena, chain, (rd_typed_move){move, type});
  return type;
}

/* Slices and alltoalls take their axes from the start, and gathers theirs from the end. A permute
 * joins the two halves if they do not meet. */
void rd_chain_realize(redist_arena *arena, rd_chain *chain, const redist_layout *from,
                      const rd_move *moves, int count, const redist_layout *to) {
  int first_gather = 0;
  for (; first_gather < count && moves[first_gather].to != RD_MESH; first_gather++)
    from = add_forward(arena, chain, from, moves + first_gather, count - first_gather);
  rd_typed_move *gathers = RD_NEW(arena, rd_typed_move, count);
  for (int i = count - 1; i >= first_gather; i--) {
    gathers[i] = (rd_typed_move){moves[i], to};
    gathers[i].move.digit = free_digit(to, moves[i].digit);
    to = with_digit(arena, to, moves[i].from, gathers[i].move.digit);
  }
  if (!rd_types_equal(arena, from, to))
    RD_PUSH(arena, chain, (rd_typed_move){permute, to});
  for (int i = first_gather; i < count; i++)
    RD_PUSH(arena, chain, gathers[i]);
}

bool rd_type_suffix(const redist_layout *longer, const redist_layout *shorter, int dim,
                    rd_digits *suffix) {
  rd_digits digits = rd_digits_of_dim(longer, dim);
  int64_t skipped = redist_block_count(shorter, dim);
  *suffix = (rd_digits){0};
  for (int i = 0; i < digits.count; i++) {
    rd_digit digit = digits.items[i];
    int64_t dropped = skipped < digit.size ? skipped : digit.size;
    if (skipped % dropped != 0 || digit.size % dropped != 0)
      return false;
    skipped /= dropped;
    rd_digits_push(suffix, (rd_digit){digit.stride, (int32_t)(digit.size / dropped)});
  }
  return true;
}

/* Whether one collective of the move's kind and dimensions goes from one type to the other. */
static bool as_one(redist_arena *arena, rd_move move, const redist_layout *from,
                   const redist_layout *to, redist_collective *collective) {
  redist_collective_kind kind = rd_move_kind(move);
  if (kind == REDIST_ALLPERMUTE) {
    *collective = (redist_collective){.kind = kind, .type = to};
    return true;
  }
  bool slices = kind == REDIST_DYNSLICE;
  int dim = slices ? move.to : move.from;
  rd_digits digits;
  const redist_layout *result;
  if (!rd_type_suffix(slices ? to : from, slices ? from : to, dim, &digits))
    return false;
  *collective = rd_collective_of(arena, from->mesh, kind, dim,
                                 kind == REDIST_ALLTOALL ? move.to : 0, &digits);
  return rd_collective_apply(arena, from, collective, &result, NULL) == REDIST_OK &&
         rd_types_equal(arena, result, to);
}

/* Moving an axis prime by prime reverses it, and the permute that undoes this is part of the move.
 */
static bool may_join(rd_move first, rd_move next) {
  return (next.from == first.from && next.to == first.to) ||
         (rd_move_kind(first) == REDIST_ALLTOALL && rd_move_kind(next) == REDIST_ALLPERMUTE);
}

redist_sequence rd_chain_sequence(redist_arena *arena, const redist_layout *from,
                                  const rd_chain *chain) {
  rd_collectives list = {0};
  for (int first = 0, last; first < chain->count; first = last + 1) {
    rd_move move = chain->items[first].move;
    last = first;
    while (last + 1 < chain->count && may_join(move, chain->items[last + 1].move))
      last++;
    redist_collective collective;
    while (!as_one(arena, move, from, chain->items[last].type, &collective) && last > first)
      last--;
    if (!rd_types_equal(arena, from, chain->items[last].type))
      RD_PUSH(arena, &list, collective);
    from = chain->items[last].type;
  }
  return (redist_sequence){list.count, list.items};
}
