/* A roll along several dimensions is one roll after another. Read from one extended tensor, it is
 * a corner of a halo, and the rolls between are never made:
 *
 *   y = extend(x, rows)[i + 1, j];  extend(y, columns)[i, j + 1]
 *     ->  extend(x, rows and columns)[i + 1, j + 1]
 */
#include "transforms/rewrite/rolls.h"

#include "ir/generic.h"
#include "ir/rewrites.h"
#include "ir/shapes.h"

typedef struct {
  rd_integers low, high, periodic;
} borders;

static borders borders_of(rd_ir *ir, MlirOperation extend) {
  return (borders){rd_integers_of(ir, rd_attribute(extend, "low")),
                   rd_integers_of(ir, rd_attribute(extend, "high")),
                   rd_integers_of(ir, rd_attribute(extend, "periodic"))};
}

static bool extends(borders around, int dim) {
  return around.low.items[dim] || around.high.items[dim];
}

/* Whether it only shifts the dimensions that `inner` extends and `outer` does not. */
static bool is_roll(const rd_generic *copy, borders inner, borders outer) {
  const rd_access *input = &copy->accesses[0], *output = &copy->accesses[1];
  if (input->dim_count != copy->loop_count || output->dim_count != copy->loop_count)
    return false;
  for (int d = 0; d < copy->loop_count; d++) {
    const rd_subscript *subscript = &input->subscripts[d];
    if (output->subscripts[d].loop != d || !subscript->linear ||
        (extends(inner, d) ? extends(outer, d) : subscript->loop != d))
      return false;
    for (int l = 0; l < copy->loop_count; l++)
      if (subscript->strides[l] != (l == d))
        return false;
  }
  return true;
}

/* A loop that only this input spans would lose its range. */
static bool can_shift(rd_ir *ir, MlirOpOperand use, borders inner) {
  MlirOperation user = mlirOpOperandGetOwner(use);
  if (!rd_op_is(user, "linalg.generic"))
    return false;
  rd_generic generic = rd_generic_read(ir, user);
  int operand = (int)mlirOpOperandGetOperandNumber(use);
  const rd_access *access = &generic.accesses[operand];
  for (int d = 0; d < access->dim_count; d++) {
    const rd_subscript *subscript = &access->subscripts[d];
    if (extends(inner, d) &&
        (!subscript->linear || (subscript->loop >= 0 && generic.reduces[subscript->loop])))
      return false;
  }
  return operand < generic.input_count;
}

static MlirValue build_both(rd_ir *ir, MlirOperation first, MlirOperation second) {
  borders inner = borders_of(ir, first), both = borders_of(ir, second);
  MlirType type = mlirValueGetType(rd_result(second, 0));
  rd_integers shape = rd_shape(ir, type), periodic = {0};
  for (int d = 0; d < shape.count; d++) {
    if (rd_is_listed(extends(inner, d) ? inner.periodic : both.periodic, d))
      RD_PUSH(ir->arena, &periodic, d);
    if (!extends(inner, d))
      continue;
    both.low.items[d] = inner.low.items[d];
    both.high.items[d] = inner.high.items[d];
    shape.items[d] = mlirShapedTypeGetDimSize(mlirValueGetType(rd_result(first, 0)), d);
  }
  rd_builder builder = rd_before(ir, second);
  rd_op_spec spec = {"redist.extend", RD_VALUES(rd_operand(first, 0)),
                     RD_TYPES(rd_tensor_type(shape, rd_element_type(type))),
                     RD_ATTRIBUTES({"low", rd_integers_attribute(ir, both.low)},
                                   {"high", rd_integers_attribute(ir, both.high)},
                                   {"periodic", rd_integers_attribute(ir, periodic)}),
                     0};
  return rd_result(rd_build(&builder, spec), 0);
}

static void shift_use(rd_ir *ir, MlirOpOperand use, MlirValue both, borders inner,
                      const rd_access *roll) {
  MlirOperation user = mlirOpOperandGetOwner(use);
  int operand = (int)mlirOpOperandGetOperandNumber(use);
  rd_generic generic = rd_generic_read(ir, user);
  rd_subscript *subscripts =
      RD_COPY(ir->arena, rd_subscript, generic.accesses[operand].subscripts, roll->dim_count);
  for (int d = 0; d < roll->dim_count; d++)
    if (extends(inner, d))
      subscripts[d] = rd_inner_subscript(ir, generic.loop_count, subscripts[d].strides,
                                         subscripts[d].offset + roll->subscripts[d].offset);
  rd_set_access(ir, user, operand, (rd_access){both, roll->dim_count, subscripts});
}

static void merge_rolls(rd_ir *ir, MlirOperation second) {
  MlirOperation copy = rd_producer(rd_operand(second, 0));
  if (!rd_is_copy(copy) || !rd_op_is(rd_producer(rd_operand(copy, 0)), "redist.extend"))
    return;
  MlirOperation first = rd_producer(rd_operand(copy, 0));
  rd_generic roll = rd_generic_read(ir, copy);
  borders inner = borders_of(ir, first);
  if (!is_roll(&roll, inner, borders_of(ir, second)))
    return;
  MlirValue extended = rd_result(second, 0);
  for (MlirOpOperand use = mlirValueGetFirstUse(extended); !mlirOpOperandIsNull(use);
       use = mlirOpOperandGetNextUse(use))
    if (!can_shift(ir, use, inner))
      return;
  MlirValue both = build_both(ir, first, second);
  while (rd_is_used(extended))
    shift_use(ir, mlirValueGetFirstUse(extended), both, inner, roll.accesses);
}

void rd_merge_rolls(rd_ir *ir, MlirOperation function) {
  rd_ops ops = rd_nested_ops(ir, function);
  for (int i = 0; i < ops.count; i++)
    if (rd_op_is(ops.items[i], "redist.extend"))
      merge_rolls(ir, ops.items[i]);
  rd_remove_dead_ops(ir, function);
}
