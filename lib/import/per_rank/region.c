/* The ports of per-rank regions, and where a rank is in one. */
#include "import/per_rank/region.h"

#include "ir/generic.h"
#include "layout/compare.h"

MlirType rd_block_type(const redist_layout *layout, MlirType element) {
  int64_t extents[REDIST_MAX_DIMS];
  for (int d = 0; d < layout->dim_count; d++)
    extents[d] = rd_uniform_extent(layout, d);
  return rd_tensor_type((rd_integers){extents, layout->dim_count, 0}, rd_element_type(element));
}

MlirType rd_array_type(const redist_layout *layout, MlirType element) {
  int64_t extents[REDIST_MAX_DIMS];
  for (int d = 0; d < layout->dim_count; d++)
    extents[d] = layout->dims[d].extent;
  return rd_tensor_type((rd_integers){extents, layout->dim_count, 0}, rd_element_type(element));
}

static MlirValue build_port(rd_builder *at, const char *name, rd_manual manual,
                            const redist_layout *layout, MlirValue value, MlirType type) {
  rd_attributes attributes = RD_ATTRIBUTES({"layout", rd_layout_attribute(at->ir, layout)},
                                           {"ranks", rd_manual_attribute(at->ir, manual)});
  return rd_result(
      rd_build(at, (rd_op_spec){name, RD_VALUES(value), RD_TYPES(type), attributes, 0}), 0);
}

MlirValue rd_build_to_local(rd_builder *at, rd_manual manual, const redist_layout *layout,
                            MlirValue array) {
  return build_port(at, "redist.to_local", manual, layout, array,
                    rd_block_type(layout, mlirValueGetType(array)));
}

MlirValue rd_build_to_global(rd_builder *at, rd_manual manual, const redist_layout *layout,
                             MlirValue block) {
  return build_port(at, "redist.to_global", manual, layout, block,
                    rd_array_type(layout, mlirValueGetType(block)));
}

static MlirValue build_instance(rd_builder *at, rd_manual manual) {
  MlirType index = mlirIndexTypeGet(at->ir->context);
  MlirOperation op =
      rd_build(at, (rd_op_spec){.name = "redist.instance",
                                .results = RD_TYPES(index),
                                .attributes =
                                    RD_ATTRIBUTES({"ranks", rd_manual_attribute(at->ir, manual)})});
  return rd_result(op, 0);
}

rd_values rd_build_digits(rd_builder *at, rd_manual manual, MlirValue instance) {
  int count = manual.mesh->axis_count;
  rd_values coordinates = {RD_NEW(at->ir->arena, MlirValue, count), count, count};
  MlirValue rest = instance;
  for (int axis = count - 1; axis >= 0; axis--) {
    MlirValue size = rd_build_index(at, manual.axes >> axis & 1 ? manual.mesh->axes[axis].size : 1);
    coordinates.items[axis] = rd_build_binary(at, "arith.remui", rest, size);
    rest = rd_build_binary(at, "arith.divui", rest, size);
  }
  return coordinates;
}

MlirValue rd_build_linear_index(rd_builder *at, const redist_mesh *mesh, rd_values coordinates,
                                rd_integers axes) {
  MlirValue index = rd_build_index(at, 0);
  for (int i = 0; i < axes.count; i++) {
    MlirValue size = rd_build_index(at, mesh->axes[axes.items[i]].size);
    index = rd_build_binary(at, "arith.addi", rd_build_binary(at, "arith.muli", index, size),
                            coordinates.items[axes.items[i]]);
  }
  return index;
}

MlirValue rd_build_position(rd_builder *at, rd_manual manual) {
  if (manual.axes == rd_manual_everywhere(manual.mesh).axes)
    return build_instance(at, manual);
  rd_integers axes = {0};
  for (int axis = 0; axis < manual.mesh->axis_count; axis++)
    RD_PUSH(at->ir->arena, &axes, axis);
  return rd_build_linear_index(at, manual.mesh,
                               rd_build_digits(at, manual, build_instance(at, manual)), axes);
}

MlirValue rd_build_table_entry(rd_builder *at, rd_integers table, MlirValue index) {
  MlirType i64 = mlirIntegerTypeGet(at->ir->context, 64);
  MlirValue cells = rd_build_constant(
      at, mlirDenseElementsAttrInt64Get(rd_tensor_type(RD_INTEGERS(table.count), i64), table.count,
                                        table.items));
  MlirValue entry = rd_build_value(at, "tensor.extract", i64, RD_VALUES(cells, index));
  return rd_build_value(at, "arith.index_cast", mlirValueGetType(index), RD_VALUES(entry));
}

/* Sets the port's layout, and gives it. NULL after an error. */
static const redist_layout *stack_port(rd_ir *ir, MlirOperation function, rd_port port, int index,
                                       rd_manual manual, MlirType type) {
  rd_integers shape = rd_shape(ir, type);
  if ((mlirTypeIsAShaped(type) && !mlirTypeIsARankedTensor(type)) ||
      shape.count >= REDIST_MAX_DIMS ||
      !mlirAttributeIsNull(rd_port_attribute(function, port, index, "redist.layout"))) {
    rd_op_error(ir, function,
                "the function is written for one rank, so %s %d must be a scalar or a tensor of "
                "under %d dimensions, with no annotation",
                port == RD_ARGUMENT ? "argument" : "result", index, REDIST_MAX_DIMS);
    return NULL;
  }
  const redist_layout *layout =
      rd_layout_stacked(ir->arena, rd_instances(ir->arena, manual),
                        rd_layout_replicated(ir->arena, manual.mesh, shape.count, shape.items));
  rd_set_port_attribute(ir, function, port, index, "redist.layout",
                        rd_layout_attribute(ir, layout));
  return layout;
}

static void take_row(rd_builder *at, rd_manual manual, const redist_layout *layout,
                     MlirValue argument) {
  MlirType type = mlirValueGetType(argument);
  MlirType tensor = rd_tensor_type(rd_shape(at->ir, type), rd_element_type(type));
  mlirBlockArgumentSetType(argument, rd_array_type(layout, type));
  MlirValue row = rd_build_to_local(at, manual, layout, argument);
  MlirValue own = rd_build_value(at, "redist.reshape", tensor, RD_VALUES(row));
  if (!mlirTypeIsARankedTensor(type))
    own = rd_build_value(at, "tensor.extract", type, RD_VALUES(own));
  mlirValueReplaceAllUsesOfWith(argument, own);
  mlirOperationSetOperand(rd_producer(row), 0, argument);
}

static MlirValue give_row(rd_builder *at, rd_manual manual, const redist_layout *layout,
                          MlirValue result) {
  MlirType type = rd_block_type(layout, mlirValueGetType(result));
  MlirValue row =
      rd_is_tensor(result)
          ? rd_build_value(at, "redist.reshape", type, RD_VALUES(result))
          : rd_build_fill(at, rd_build_value(at, "tensor.empty", type, (rd_values){0}), result);
  return rd_build_to_global(at, manual, layout, row);
}

bool rd_stack_ports(rd_ir *ir, MlirOperation function, const redist_mesh *mesh) {
  rd_manual manual = rd_manual_everywhere(mesh);
  MlirBlock body = rd_body(function, 0);
  rd_values arguments = rd_arguments(ir, body);
  rd_builder at = rd_before(ir, mlirBlockGetFirstOperation(body));
  for (int i = 0; i < arguments.count; i++) {
    const redist_layout *layout =
        stack_port(ir, function, RD_ARGUMENT, i, manual, mlirValueGetType(arguments.items[i]));
    if (!layout)
      return false;
    take_row(&at, manual, layout, arguments.items[i]);
  }
  MlirOperation end = mlirBlockGetTerminator(body);
  at = rd_before(ir, end);
  for (int i = 0; i < mlirOperationGetNumOperands(end); i++) {
    const redist_layout *layout =
        stack_port(ir, function, RD_RESULT, i, manual, mlirValueGetType(rd_operand(end, i)));
    if (!layout)
      return false;
    mlirOperationSetOperand(end, i, give_row(&at, manual, layout, rd_operand(end, i)));
  }
  rd_types inputs = rd_types_of(ir, arguments), results = rd_types_of(ir, rd_operands(ir, end));
  rd_set_attribute(function, "function_type",
                   mlirTypeAttrGet(mlirFunctionTypeGet(ir->context, inputs.count, inputs.items,
                                                       results.count, results.items)));
  return true;
}
