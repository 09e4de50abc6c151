/* Collectives on one prime at a time, without the names of their axes. Any list of them that
 * respects the extents and the mesh becomes well typed once permutes are put in the right places.
 */
#ifndef RD_PLAN_PAPER_MOVES_H
#define RD_PLAN_PAPER_MOVES_H

#include "plan/paper/types.h"

enum { RD_MESH = -1 };

/* A prime leaves one dimension for another: a dynslice takes it from RD_MESH, and an allgather
 * returns it there. A permute has RD_MESH for both. */
typedef struct {
  int from, to;
  rd_digit digit; /* Its size is the prime. Its place is only a preference. */
} rd_move;

/* A well-typed move, and the type after it. */
typedef struct {
  rd_move move;
  const redist_layout *type;
} rd_typed_move;

typedef RD_VECTOR(rd_typed_move) rd_chain;

redist_collective_kind rd_move_kind(rd_move move);

/* Appends a well-typed way from one type to the other. The moves must be dynslices, then
 * alltoalls, then allgathers, and must lead to the right tile shape. */
void rd_chain_realize(redist_arena *arena, rd_chain *chain, const redist_layout *from,
                      const rd_move *moves, int count, const redist_layout *to);

/* The digits that a dimension of `longer` has beyond the blocks of `shorter`. False if it cannot be
 * cut there. */
bool rd_type_suffix(const redist_layout *longer, const redist_layout *shorter, int dim,
                    rd_digits *suffix);

/* The normal form of gathering all of one type and then slicing the other out. */
redist_sequence rd_normal_form_between(redist_arena *arena, const redist_layout *from,
                                       const redist_layout *to);

/* Joins neighbouring moves that one collective can make. */
redist_sequence rd_chain_sequence(redist_arena *arena, const redist_layout *from,
                                  const rd_chain *chain);

#endif
