/* linalg.generic as plain data. */
#ifndef RD_IR_GENERIC_H
#define RD_IR_GENERIC_H

#include <mlir-c/AffineExpr.h>

#include "ir/build.h"

/* On a fold that picks one element, such as argmax: the number of the output that has the position
 * of the element picked so far. Two candidates can then be compared in their order, so the terms
 * need not be met one after another. */
#define RD_POSITION "redist.position"

/* One result of an indexing map: when linear, the sum of strides[l] * loop l, plus offset. */
typedef struct {
  MlirAffineExpr expression;
  bool linear;
  int loop; /* The loop if the subscript is just that; otherwise -1. */
  const int64_t *strides;
  int64_t offset;
} rd_subscript;

typedef struct {
  MlirValue value; /* A tensor, or a scalar with no subscripts. */
  int dim_count;
  const rd_subscript *subscripts;
} rd_access;

typedef struct {
  int loop_count;
  const bool *reduces; /* For each loop; NULL when building means all parallel. */
  int input_count, output_count;
  const rd_access *accesses; /* The inputs, then the outputs. */
} rd_generic;

/* A loop reduces unless each output has a dimension that is just that loop. `iterator_types` is not
 * trusted: MLIR lets a "parallel" loop write one cell many times, and runs it in order. */
rd_generic rd_generic_read(rd_ir *ir, MlirOperation op);
/* Whether the op is a generic or lies within one. */
bool rd_is_in_generic(MlirOperation op);
/* Whether the op, which may be null, is a generic that just yields the cell of its one tensor. */
bool rd_is_copy(MlirOperation op);
/* Builds the op with a body that has its arguments only; the caller fills in rd_body(op, 0)
 * and ends it with rd_build_yield. Of a subscript, it reads only the expression. */
MlirOperation rd_build_generic(rd_builder *builder, const rd_generic *generic);
/* Gives one operand another value and other subscripts. */
void rd_set_access(rd_ir *ir, MlirOperation op, int operand, rd_access access);
void rd_build_yield(rd_builder *builder, rd_values values);
/* A generic that sets every cell of `into` to the scalar. */
MlirValue rd_build_fill(rd_builder *builder, MlirValue into, MlirValue scalar);
/* linalg.index */
MlirValue rd_build_loop_index(rd_builder *builder, int loop);

rd_subscript rd_subscript_of(rd_ir *ir, MlirAffineExpr expression, int loop_count);
rd_subscript rd_linear_subscript(rd_ir *ir, int loop_count, const int64_t *strides, int64_t offset);
/* The same, for a subscript that does not span its dimension. One that is just a loop is marked as
 * such for as long as the pass runs, and then becomes a redist.crop: see dialect/crops.h. */
rd_subscript rd_inner_subscript(rd_ir *ir, int loop_count, const int64_t *strides, int64_t offset);
/* Dimension d follows loops[d]; a negative entry stands for the subscript 0. */
rd_access rd_access_loops(rd_ir *ir, MlirValue value, int loop_count, rd_integers loops);
/* Dimension d follows loop d. */
rd_access rd_access_identity(rd_ir *ir, MlirValue value, int loop_count);

#endif
