#include "lower/ops/points.h"

#include <mlir-c/AffineMap.h>

#include "lower/build/tensors.h"
#include "schedule/form/generics.h"

MlirValue rd_build_loop_extent(rd_lowering *self, rd_builder *builder, const rd_generic *generic,
                               int loop) {
  int dim = 0;
  const rd_access *range = rd_loop_range(generic, loop, &dim);
  return range ? rd_build_local_extent(self, builder, rd_layout_of_tile(self, range->value), dim)
               : rd_build_index(builder, 0);
}

static MlirValue build_subscript(rd_builder *builder, const rd_subscript *subscript,
                                 rd_values loops) {
  rd_ir *ir = builder->ir;
  if (subscript->loop >= 0)
    return loops.items[subscript->loop];
  MlirAffineExpr expression =
      subscript->linear
          ? rd_linear_subscript(ir, loops.count, subscript->strides, subscript->offset).expression
          : subscript->expression;
  MlirAffineMap map = mlirAffineMapGet(ir->context, loops.count, 0, 1, &expression);
  rd_op_spec spec = {"affine.apply", loops, RD_TYPES(mlirIndexTypeGet(ir->context)),
                     RD_ATTRIBUTES({"map", mlirAffineMapAttrGet(map)}), 0};
  return rd_result(rd_build(builder, spec), 0);
}

rd_values rd_build_subscripts(rd_builder *builder, const rd_access *access, rd_values loops) {
  rd_values indices = {0};
  for (int d = 0; d < access->dim_count; d++)
    RD_PUSH(builder->ir->arena, &indices, build_subscript(builder, &access->subscripts[d], loops));
  return indices;
}

rd_values rd_take_point(rd_builder *builder, MlirOperation op, const rd_generic *generic,
                        rd_values loops, rd_values outputs) {
  rd_ir *ir = builder->ir;
  for (int i = 0; i < generic->input_count + outputs.count; i++) {
    const rd_access *access = &generic->accesses[i];
    MlirValue value =
        i < generic->input_count ? access->value : outputs.items[i - generic->input_count];
    if (rd_is_tensor(value))
      value = rd_build_extract_cell(builder, value, rd_build_subscripts(builder, access, loops));
    mlirValueReplaceAllUsesOfWith(mlirBlockGetArgument(rd_body(op, 0), i), value);
  }
  rd_ops ops = rd_nested_ops(ir, op);
  for (int i = 0; i < ops.count; i++)
    if (rd_op_is(ops.items[i], "linalg.index"))
      rd_replace(ops.items[i],
                 RD_VALUES(loops.items[rd_integer_of(rd_attribute(ops.items[i], "dim"), 0)]));
  return rd_take_ops(builder, rd_body(op, 0));
}
