/* What the loops of a linalg.generic on tiles do. */
#include "schedule/form/generics.h"

#include <string.h>

#include "ir/layouts.h"
#include "layout/compare.h"
#include "support/checked.h"

enum { GUESSED_EXTENT = 1024, MOST_FUSED_TERMS = 4 };

const rd_access *rd_loop_range(const rd_generic *generic, int loop, int *dim) {
  int count = generic->input_count + generic->output_count;
  for (int k = 0; k < count; k++) {
    const rd_access *access = &generic->accesses[(generic->input_count + k) % count];
    for (*dim = 0; *dim < access->dim_count; ++*dim)
      if (access->subscripts[*dim].loop == loop)
        return access;
  }
  return NULL;
}

int64_t rd_loop_size(const rd_generic *generic, int loop) {
  int dim = 0;
  const rd_access *range = rd_loop_range(generic, loop, &dim);
  return range ? mlirShapedTypeGetDimSize(mlirValueGetType(range->value), dim) : REDIST_DYNAMIC;
}

int64_t rd_typical_extent(rd_ir *ir, MlirValue tile, int dim) {
  MlirType type = mlirValueGetType(tile);
  if (!mlirShapedTypeIsDynamicDim(type, dim))
    return mlirShapedTypeGetDimSize(type, dim);
  const redist_layout *layout = rd_layout_of_type(ir, rd_producer(tile), type);
  if (!rd_layout_is_static(layout))
    return GUESSED_EXTENT;
  const redist_dim *along = &layout->dims[dim];
  int64_t extent = along->window.stride ? along->window.extent : along->extent;
  /* Not 1, which would say that the only index is 0. */
  return rd_max(2, rd_ceil_divide(extent, redist_block_count(layout, dim)));
}

int64_t rd_typical_trips(rd_ir *ir, const rd_generic *generic, int loop) {
  int dim = 0;
  const rd_access *range = rd_loop_range(generic, loop, &dim);
  return range ? rd_typical_extent(ir, range->value, dim) : 0;
}

double rd_typical_cells(rd_ir *ir, MlirValue tile) {
  double cells = 1;
  for (int d = 0; d < mlirShapedTypeGetRank(mlirValueGetType(tile)); d++)
    cells *= (double)rd_typical_extent(ir, tile, d);
  return cells;
}

double rd_typical_points(rd_ir *ir, const rd_generic *generic) {
  double points = 1;
  for (int loop = 0; loop < generic->loop_count; loop++)
    points *= (double)rd_typical_trips(ir, generic, loop);
  return points;
}

bool rd_access_follows(const rd_access *access, int loop) {
  for (int d = 0; d < access->dim_count; d++) {
    const rd_subscript *subscript = &access->subscripts[d];
    if (subscript->linear ? subscript->strides[loop] != 0
                          : mlirAffineExprIsFunctionOfDim(subscript->expression, loop))
      return true;
  }
  return false;
}

bool rd_access_is_linear(const rd_access *access) {
  for (int d = 0; d < access->dim_count; d++)
    if (!access->subscripts[d].linear)
      return false;
  return true;
}

int rd_dim_of_loop(const rd_access *access, int loop) {
  for (int d = 0; d < access->dim_count; d++)
    if (access->subscripts[d].loop == loop)
      return d;
  return -1;
}

bool rd_body_reads(MlirOperation op, int operand) {
  return rd_is_used(mlirBlockGetArgument(rd_body(op, 0), operand));
}

/* Marks the loops of an output. False unless they reach each of its cells once. */
static bool find_output_loops(rd_ir *ir, const rd_access *output, bool *loops) {
  rd_integers shape = rd_shape(ir, mlirValueGetType(output->value));
  for (int d = 0; d < output->dim_count; d++) {
    const rd_subscript *subscript = &output->subscripts[d];
    if (subscript->loop >= 0 && !loops[subscript->loop])
      loops[subscript->loop] = true;
    else if (shape.items[d] != 1 || !mlirAffineExprIsAConstant(subscript->expression))
      return false;
  }
  return true;
}

rd_form rd_form_of_loops(rd_ir *ir, const rd_generic *generic) {
  bool *first = NULL;
  for (int k = 0; k < generic->output_count; k++) {
    bool *loops = RD_NEW(ir->arena, bool, generic->loop_count);
    first = first ? first : loops;
    if (!find_output_loops(ir, &generic->accesses[generic->input_count + k], loops) ||
        memcmp(first, loops, (size_t)generic->loop_count * sizeof(bool)) != 0)
      return RD_FORM_UPDATE;
  }
  for (int loop = 0; loop < generic->loop_count; loop++)
    if (!first || !first[loop])
      return RD_FORM_REDUCTION;
  return RD_FORM_MAP;
}

rd_form rd_form_of(rd_ir *ir, MlirOperation op, const rd_generic *generic) {
  if (rd_has_attribute(op, "redist.tree"))
    return RD_FORM_TREE;
  return rd_has_attribute(op, RD_PRODUCT) ? RD_FORM_PRODUCT : rd_form_of_loops(ir, generic);
}

bool rd_is_single_map(rd_ir *ir, MlirOperation op) {
  if (!rd_op_is(op, "linalg.generic"))
    return false;
  rd_generic generic = rd_generic_read(ir, op);
  return generic.output_count == 1 && rd_form_of(ir, op, &generic) == RD_FORM_MAP;
}

bool rd_can_fuse(rd_ir *ir, MlirOperation op, const rd_generic *generic) {
  rd_form form = rd_form_of(ir, op, generic);
  int64_t terms = 1;
  for (int loop = 0; loop < generic->loop_count; loop++) {
    int64_t size = generic->reduces[loop] ? rd_loop_size(generic, loop) : 1;
    terms = size < 1 ? INT64_MAX : rd_capped_product(terms, size);
  }
  return generic->output_count == 1 && terms <= MOST_FUSED_TERMS &&
         (form == RD_FORM_MAP || form == RD_FORM_REDUCTION);
}

MlirOperation rd_combiner_of(MlirOperation op, const rd_generic *generic, int output) {
  MlirBlock body = rd_body(op, 0);
  MlirValue before = mlirBlockGetArgument(body, generic->input_count + output);
  MlirValue after = rd_operand(mlirBlockGetTerminator(body), output);
  MlirOperation combiner = rd_producer(after);
  bool found = !mlirOperationIsNull(combiner) && mlirOperationGetNumOperands(combiner) == 2 &&
               mlirOperationEqual(rd_only_user(before), combiner) &&
               !mlirOperationIsNull(rd_only_user(after));
  return found ? combiner : (MlirOperation){NULL};
}

MlirValue rd_term_of(MlirOperation op, const rd_generic *generic, int output) {
  MlirOperation combiner = rd_combiner_of(op, generic, output);
  MlirValue before = mlirBlockGetArgument(rd_body(op, 0), generic->input_count + output);
  return rd_operand(combiner, mlirValueEqual(rd_operand(combiner, 0), before));
}
