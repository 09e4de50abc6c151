/* Making ops, attributes and types. */
#include "ir/build.h"

#include <string.h>

rd_builder rd_before(rd_ir *ir, MlirOperation op) {
  return (rd_builder){ir, mlirOperationGetBlock(op), op, mlirOperationGetLocation(op)};
}

rd_builder rd_after(rd_ir *ir, MlirOperation op) {
  rd_builder builder = rd_before(ir, op);
  builder.before = mlirOperationGetNextInBlock(op);
  return builder;
}

rd_builder rd_at_end(rd_ir *ir, MlirBlock block, MlirLocation location) {
  return (rd_builder){.ir = ir, .block = block, .location = location};
}

void rd_insert(rd_builder *builder, MlirOperation op) {
  mlirBlockInsertOwnedOperationBefore(builder->block, builder->before, op);
}

rd_values rd_take_ops(rd_builder *builder, MlirBlock block) {
  rd_ops ops = rd_block_ops(builder->ir, block);
  for (int i = 0; i + 1 < ops.count; i++) {
    mlirOperationRemoveFromParent(ops.items[i]);
    rd_insert(builder, ops.items[i]);
  }
  return rd_operands(builder->ir, ops.items[ops.count - 1]);
}

MlirOperation rd_build(rd_builder *builder, rd_op_spec spec) {
  /* An op's dialect must be loaded, and the input need not have used it. */
  MlirContext context = builder->ir->context;
  mlirContextGetOrLoadDialect(context, mlirStringRefCreate(spec.name, strcspn(spec.name, ".")));

  MlirOperationState state = mlirOperationStateGet(rd_ref(spec.name), builder->location);
  if (spec.operands.count)
    mlirOperationStateAddOperands(&state, spec.operands.count, spec.operands.items);
  if (spec.results.count)
    mlirOperationStateAddResults(&state, spec.results.count, spec.results.items);
  for (int i = 0; i < spec.attributes.count; i++) {
    rd_named named = spec.attributes.items[i];
    MlirNamedAttribute attribute = {mlirIdentifierGet(context, rd_ref(named.name)), named.value};
    if (!mlirAttributeIsNull(named.value))
      mlirOperationStateAddAttributes(&state, 1, &attribute);
  }
  for (int i = 0; i < spec.region_count; i++)
    mlirOperationStateAddOwnedRegions(&state, 1, (MlirRegion[]){mlirRegionCreate()});
  MlirOperation op = mlirOperationCreate(&state);
  rd_insert(builder, op);
  return op;
}

static MlirValue build_result(rd_builder *builder, const char *name, MlirType type,
                              rd_values operands, rd_attributes attributes) {
  return rd_result(rd_build(builder, (rd_op_spec){name, operands, RD_TYPES(type), attributes, 0}),
                   0);
}

MlirValue rd_build_value(rd_builder *builder, const char *name, MlirType type, rd_values operands) {
  return build_result(builder, name, type, operands, (rd_attributes){0});
}

MlirValue rd_build_unary(rd_builder *builder, const char *name, MlirValue operand) {
  return rd_build_value(builder, name, mlirValueGetType(operand), RD_VALUES(operand));
}

MlirValue rd_build_binary(rd_builder *builder, const char *name, MlirValue a, MlirValue b) {
  return rd_build_value(builder, name, mlirValueGetType(a), RD_VALUES(a, b));
}

MlirValue rd_build_select(rd_builder *builder, MlirValue condition, MlirValue a, MlirValue b) {
  return rd_build_value(builder, "arith.select", mlirValueGetType(a), RD_VALUES(condition, a, b));
}

static int64_t position_in(const char *const *names, const char *name) {
  int64_t position = 0;
  while (names[position] && strcmp(names[position], name) != 0)
    position++;
  return position;
}

MlirValue rd_build_compare(rd_builder *builder, const char *predicate, MlirValue a, MlirValue b) {
  /* In the order of arith's two enumerations. */
  static const char *const integer[] = {"eq",  "ne",  "slt", "sle", "sgt", "sge",
                                        "ult", "ule", "ugt", "uge", NULL};
  static const char *const floating[] = {"false", "oeq", "ogt", "oge",  "olt", "ole",
                                         "one",   "ord", "ueq", "ugt",  "uge", "ult",
                                         "ule",   "une", "uno", "true", NULL};
  bool is_float = mlirTypeIsAFloat(mlirValueGetType(a));
  int64_t code = position_in(is_float ? floating : integer, predicate);
  return build_result(builder, is_float ? "arith.cmpf" : "arith.cmpi",
                      mlirIntegerTypeGet(builder->ir->context, 1), RD_VALUES(a, b),
                      RD_ATTRIBUTES({"predicate", rd_i64_attribute(builder->ir, code)}));
}

MlirValue rd_build_constant(rd_builder *builder, MlirAttribute value) {
  return build_result(builder, "arith.constant", mlirAttributeGetType(value), (rd_values){0},
                      RD_ATTRIBUTES({"value", value}));
}

MlirValue rd_build_integer(rd_builder *builder, MlirType type, int64_t value) {
  return rd_build_constant(builder, mlirIntegerAttrGet(type, value));
}

MlirValue rd_build_index(rd_builder *builder, int64_t value) {
  return rd_build_integer(builder, mlirIndexTypeGet(builder->ir->context), value);
}

MlirValue rd_build_float(rd_builder *builder, MlirType type, double value) {
  return rd_build_constant(builder, mlirFloatAttrDoubleGet(builder->ir->context, type, value));
}

MlirValue rd_build_dim(rd_builder *builder, MlirValue tensor, int dim) {
  MlirValue number = rd_build_index(builder, dim);
  return rd_build_value(builder, "tensor.dim", mlirValueGetType(number), RD_VALUES(tensor, number));
}

MlirBlock rd_add_block(MlirOperation op, int region, rd_types arguments) {
  MlirBlock block = mlirBlockCreate(0, NULL, NULL);
  for (int i = 0; i < arguments.count; i++)
    mlirBlockAddArgument(block, arguments.items[i], mlirOperationGetLocation(op));
  mlirRegionAppendOwnedBlock(mlirOperationGetRegion(op, region), block);
  return block;
}

void rd_replace(MlirOperation op, rd_values values) {
  for (int i = 0; i < values.count; i++)
    mlirValueReplaceAllUsesOfWith(rd_result(op, i), values.items[i]);
  mlirOperationDestroy(op);
}

MlirAttribute rd_i64_attribute(rd_ir *ir, int64_t value) {
  return mlirIntegerAttrGet(mlirIntegerTypeGet(ir->context, 64), value);
}

MlirAttribute rd_string_attribute(rd_ir *ir, const char *value) {
  return mlirStringAttrGet(ir->context, rd_ref(value));
}

MlirAttribute rd_integers_attribute(rd_ir *ir, rd_integers values) {
  return mlirDenseI64ArrayGet(ir->context, values.count, values.items);
}

MlirAttribute rd_segments_attribute(rd_ir *ir, rd_integers sizes) {
  int32_t *narrow = RD_NEW(ir->arena, int32_t, sizes.count);
  for (int i = 0; i < sizes.count; i++)
    narrow[i] = (int32_t)sizes.items[i];
  return mlirDenseI32ArrayGet(ir->context, sizes.count, narrow);
}

MlirType rd_tensor_type(rd_integers shape, MlirType element) {
  return mlirRankedTensorTypeGet(shape.count, shape.items, element, mlirAttributeGetNull());
}

MlirOperation rd_rename(rd_ir *ir, MlirOperation op, const char *name) {
  rd_builder at = rd_before(ir, op);
  rd_attributes attributes = {0};
  for (intptr_t i = 0; i < mlirOperationGetNumAttributes(op); i++) {
    MlirNamedAttribute named = mlirOperationGetAttribute(op, i);
    /* MLIR keeps an identifier terminated. */
    RD_PUSH(ir->arena, &attributes,
            (rd_named){mlirIdentifierStr(named.name).data, named.attribute});
  }
  MlirOperation renamed =
      rd_build(&at, (rd_op_spec){name, rd_operands(ir, op), rd_types_of(ir, rd_results(ir, op)),
                                 .attributes = attributes});
  rd_replace(op, rd_results(ir, renamed));
  return renamed;
}
