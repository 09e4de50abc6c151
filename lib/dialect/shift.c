/* A list of groups is left out where each has one dimension. */
#include "dialect/shift.h"

#include "ir/layouts.h"
#include "ir/shapes.h"

enum { MAX_OFFSET_OPS = 64 };

rd_shift_groups rd_shift_groups_of(rd_ir *ir, MlirOperation shift) {
  rd_integers from = rd_integers_of(ir, rd_attribute(shift, "source_groups"));
  rd_integers to = rd_integers_of(ir, rd_attribute(shift, "result_groups"));
  rd_integers periodic = rd_integers_of(ir, rd_attribute(shift, "periodic"));
  rd_shift_groups groups = {.count = (int)mlirOperationGetNumOperands(shift) - 2};
  for (int g = 0; g < groups.count; g++) {
    int64_t offset;
    groups.items[g] =
        (rd_shift_group){from.count ? (int)from.items[g] : 1, to.count ? (int)to.items[g] : 1,
                         rd_is_listed(periodic, g),
                         rd_constant_integer(rd_operand(shift, 2 + g), &offset) && offset == 0};
  }
  return groups;
}

static bool follows_from_sizes(MlirValue value, int *budget) {
  MlirOperation op = rd_producer(value);
  if (mlirOperationIsNull(op) || --*budget < 0 ||
      !(rd_op_in_dialect(op, "arith") || rd_op_is(op, "redist.size")))
    return false;
  for (int i = 0; i < mlirOperationGetNumOperands(op); i++)
    if (!follows_from_sizes(rd_operand(op, i), budget))
      return false;
  return true;
}

static const redist_layout *layout_of(rd_ir *ir, MlirOperation shift, int operand) {
  return rd_layout_of_type(ir, shift, mlirValueGetType(rd_operand(shift, operand)));
}

rt_shift_kind rd_shift_kind_of(rd_ir *ir, MlirOperation shift) {
  rd_shift_groups groups = rd_shift_groups_of(ir, shift);
  if (rd_shift_is_local(layout_of(ir, shift, 1), layout_of(ir, shift, 0), &groups))
    return RT_SHIFT_LOCAL;
  for (int g = 0; g < groups.count; g++)
    if (!follows_from_sizes(rd_operand(shift, 2 + g), &(int){MAX_OFFSET_OPS}))
      return RT_SHIFT_FREE;
  return RT_SHIFT_FIXED;
}

rd_change rd_change_of_shift(rd_ir *ir, MlirOperation shift) {
  rd_shift_groups groups = rd_shift_groups_of(ir, shift);
  return rd_shift_change(ir->arena, layout_of(ir, shift, 1), layout_of(ir, shift, 0), &groups);
}

static MlirAttribute unless_all_one(rd_ir *ir, rd_integers counts) {
  for (int g = 0; g < counts.count; g++)
    if (counts.items[g] != 1)
      return rd_integers_attribute(ir, counts);
  return mlirAttributeGetNull();
}

MlirValue rd_build_shift(rd_builder *builder, MlirValue into, MlirValue source,
                         const rd_shift_groups *groups, const MlirValue *offsets) {
  rd_ir *ir = builder->ir;
  rd_values operands = RD_VALUES(into, source);
  rd_integers from = {0}, to = {0}, periodic = {0};
  for (int g = 0; g < groups->count; g++) {
    RD_PUSH(ir->arena, &operands, offsets[g]);
    RD_PUSH(ir->arena, &from, groups->items[g].from_dims);
    RD_PUSH(ir->arena, &to, groups->items[g].to_dims);
    if (groups->items[g].periodic)
      RD_PUSH(ir->arena, &periodic, g);
  }
  rd_attributes attributes = RD_ATTRIBUTES(
      {"source_groups", unless_all_one(ir, from)}, {"result_groups", unless_all_one(ir, to)},
      {"periodic", periodic.count ? rd_integers_attribute(ir, periodic) : mlirAttributeGetNull()});
  return rd_result(rd_build(builder, (rd_op_spec){"redist.shift", operands,
                                                  RD_TYPES(mlirValueGetType(into)), attributes, 0}),
                   0);
}
