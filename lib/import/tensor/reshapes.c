/* The reshapes of the tensor dialect. One that splits or merges an unknown extent is a
 * redist.shift with no offset, whose groups are the dimensions that merge. */
#include "import/tensor/lowering.h"

#include "dialect/shift.h"

MlirValue rd_build_reshaped(rd_builder *builder, MlirValue tensor, MlirType type) {
  return mlirTypeEqual(mlirValueGetType(tensor), type)
             ? tensor
             : rd_build_value(builder, "redist.reshape", type, RD_VALUES(tensor));
}

static MlirValue build_regrouped(rd_builder *builder, MlirOperation op, rd_values sizes,
                                 const rd_shift_groups *groups) {
  MlirValue offsets[REDIST_MAX_DIMS], zero = rd_build_index(builder, 0);
  for (int g = 0; g < groups->count; g++)
    offsets[g] = zero;
  MlirValue empty =
      rd_build_value(builder, "tensor.empty", mlirValueGetType(rd_result(op, 0)), sizes);
  return rd_build_shift(builder, empty, rd_operand(op, 0), groups, offsets);
}

/* The dimensions of the longer shape that make up dimension `dim` of the shorter. */
static rd_integers group_of(rd_ir *ir, MlirOperation op, int dim) {
  return rd_integers_of(ir, mlirArrayAttrGetElement(rd_attribute(op, "reassociation"), dim));
}

static bool keeps_unknown_extents(rd_ir *ir, MlirOperation op, MlirType longer, MlirType shorter) {
  for (int d = 0; d < mlirShapedTypeGetRank(shorter); d++) {
    rd_integers group = group_of(ir, op, d);
    int factors = 0;
    bool unknown = mlirShapedTypeIsDynamicDim(shorter, d), any_unknown = false;
    for (int i = 0; i < group.count; i++) {
      factors += mlirShapedTypeGetDimSize(longer, group.items[i]) != 1;
      any_unknown |= mlirShapedTypeIsDynamicDim(longer, group.items[i]);
    }
    if (unknown != any_unknown || (unknown && factors > 1))
      return false;
  }
  return true;
}

static MlirValue build_extent(rd_builder *builder, MlirValue tensor, int64_t dim) {
  return rd_mixed_value(builder, rd_build_extent(builder, tensor, (int)dim));
}

static rd_values build_merged_sizes(rd_builder *builder, MlirOperation op, MlirType type) {
  rd_values sizes = {0};
  for (int d = 0; d < mlirShapedTypeGetRank(type); d++) {
    if (!mlirShapedTypeIsDynamicDim(type, d))
      continue;
    rd_integers group = group_of(builder->ir, op, d);
    MlirValue size = build_extent(builder, rd_operand(op, 0), group.items[0]);
    for (int i = 1; i < group.count; i++)
      size = rd_build_binary(builder, "arith.muli", size,
                             build_extent(builder, rd_operand(op, 0), group.items[i]));
    RD_PUSH(builder->ir->arena, &sizes, size);
  }
  return sizes;
}

static MlirValue build_reassociated(rd_builder *builder, MlirOperation op, rd_values sizes,
                                    bool merges) {
  rd_shift_groups groups = {
      .count = (int)mlirArrayAttrGetNumElements(rd_attribute(op, "reassociation"))};
  if (groups.count > REDIST_MAX_DIMS) {
    rd_op_error(builder->ir, op, "a tensor may have at most %d dimensions", REDIST_MAX_DIMS);
    return (MlirValue){NULL};
  }
  for (int g = 0; g < groups.count; g++) {
    int count = group_of(builder->ir, op, g).count;
    groups.items[g] =
        (rd_shift_group){.from_dims = merges ? count : 1, .to_dims = merges ? 1 : count};
  }
  return build_regrouped(builder, op, sizes, &groups);
}

MlirValue rd_lower_collapse(rd_builder *builder, MlirOperation op) {
  MlirValue source = rd_operand(op, 0);
  MlirType type = mlirValueGetType(rd_result(op, 0));
  if (keeps_unknown_extents(builder->ir, op, mlirValueGetType(source), type))
    return rd_build_reshaped(builder, source, type);
  return build_reassociated(builder, op, build_merged_sizes(builder, op, type), true);
}

MlirValue rd_lower_expand(rd_builder *builder, MlirOperation op) {
  rd_ir *ir = builder->ir;
  MlirValue source = rd_operand(op, 0);
  MlirType type = mlirValueGetType(rd_result(op, 0));
  if (keeps_unknown_extents(ir, op, type, mlirValueGetType(source)))
    return rd_build_reshaped(builder, source, type);
  int next = 1;
  const rd_mixed *extents = rd_mixed_list(ir, op, "static_output_shape", &next);
  rd_values sizes = {0};
  for (int d = 0; d < mlirShapedTypeGetRank(type); d++)
    if (mlirShapedTypeIsDynamicDim(type, d))
      RD_PUSH(ir->arena, &sizes, rd_mixed_value(builder, extents[d]));
  return build_reassociated(builder, op, sizes, false);
}

MlirValue rd_lower_reshape(rd_builder *builder, MlirOperation op) {
  rd_ir *ir = builder->ir;
  MlirType type = mlirValueGetType(rd_result(op, 0)), from = mlirValueGetType(rd_operand(op, 0));
  if (mlirShapedTypeHasStaticShape(from) && mlirShapedTypeHasStaticShape(type))
    return rd_build_reshaped(builder, rd_operand(op, 0), type);
  MlirOperation shape = rd_producer(rd_operand(op, 1));
  if (!mlirTypeIsARankedTensor(from) || !mlirTypeIsARankedTensor(type) ||
      !(mlirShapedTypeHasStaticShape(type) || rd_op_is(shape, "tensor.from_elements"))) {
    rd_op_error(ir, op,
                "tensor.reshape needs sizes that are known at compile time, or a shape from "
                "tensor.from_elements");
    return (MlirValue){NULL};
  }
  rd_values sizes = {0};
  MlirType index = mlirIndexTypeGet(ir->context);
  for (int d = 0; d < mlirShapedTypeGetRank(type); d++) {
    if (!mlirShapedTypeIsDynamicDim(type, d))
      continue;
    MlirValue size = rd_operand(shape, d);
    if (!mlirTypeIsAIndex(mlirValueGetType(size)))
      size = rd_build_value(builder, "arith.index_cast", index, RD_VALUES(size));
    RD_PUSH(ir->arena, &sizes, size);
  }
  rd_shift_group all = {.from_dims = (int)mlirShapedTypeGetRank(from),
                        .to_dims = (int)mlirShapedTypeGetRank(type)};
  return build_regrouped(builder, op, sizes, &(rd_shift_groups){1, {all}});
}
