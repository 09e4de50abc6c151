/* The paper's types and collectives, for code that already runs under an arena guard. */
#ifndef RD_PLAN_PAPER_TYPES_H
#define RD_PLAN_PAPER_TYPES_H

#include "plan/factors.h"
#include "redist/paper.h"

typedef RD_VECTOR(redist_collective) rd_collectives;

/* Whether the layout is valid, has known sizes and equal blocks, and no pending reduction. */
redist_status rd_type_check(const redist_layout *type, redist_error *error);
const char *rd_type_string(redist_arena *arena, const redist_layout *type);
const char *rd_collective_name(redist_collective_kind kind);

/* The type after one collective. */
redist_status rd_collective_apply(redist_arena *arena, const redist_layout *type,
                                  const redist_collective *collective, const redist_layout **result,
                                  redist_error *error);
/* A dynslice, allgather or alltoall of these digits. */
redist_collective rd_collective_of(redist_arena *arena, const redist_mesh *mesh,
                                   redist_collective_kind kind, int dim, int to_dim,
                                   const rd_digits *digits);

/* The type with one dimension split by other digits. */
const redist_layout *rd_type_with(redist_arena *arena, const redist_layout *type, int dim,
                                  const rd_digits *digits);
/* The digits of a dimension, with neighbours in an axis merged. */
rd_digits rd_type_digits(redist_arena *arena, const redist_layout *type, int dim);
/* Whether two types of one shape on one mesh are split by the same digits. */
bool rd_types_equal(redist_arena *arena, const redist_layout *a, const redist_layout *b);

#endif
