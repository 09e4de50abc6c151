/* Walking ops, values and types. */
#include <string.h>

#include "ir/ir.h"

static MlirStringRef name_of(MlirOperation op) {
  return mlirIdentifierStr(mlirOperationGetName(op));
}

const char *rd_op_name(rd_ir *ir, MlirOperation op) {
  return rd_string(ir->arena, name_of(op).data, name_of(op).length);
}

bool rd_op_is(MlirOperation op, const char *name) {
  return !mlirOperationIsNull(op) && rd_ref_is(name_of(op), name);
}

bool rd_op_is_any(MlirOperation op, const char *const *names, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (rd_op_is(op, names[i]))
      return true;
  return false;
}

bool rd_op_in_dialect(MlirOperation op, const char *dialect) {
  if (mlirOperationIsNull(op))
    return false;
  MlirStringRef name = name_of(op);
  size_t length = strlen(dialect);
  return name.length > length && name.data[length] == '.' && !memcmp(name.data, dialect, length);
}

MlirValue rd_operand(MlirOperation op, int index) {
  return mlirOperationGetOperand(op, index);
}

MlirValue rd_result(MlirOperation op, int index) {
  return mlirOperationGetResult(op, index);
}

rd_values rd_operands(rd_ir *ir, MlirOperation op) {
  rd_values values = {0};
  for (int i = 0, count = (int)mlirOperationGetNumOperands(op); i < count; i++)
    RD_PUSH(ir->arena, &values, rd_operand(op, i));
  return values;
}

rd_values rd_results(rd_ir *ir, MlirOperation op) {
  rd_values values = {0};
  for (int i = 0, count = (int)mlirOperationGetNumResults(op); i < count; i++)
    RD_PUSH(ir->arena, &values, rd_result(op, i));
  return values;
}

rd_values rd_arguments(rd_ir *ir, MlirBlock block) {
  rd_values values = {0};
  for (int i = 0, count = (int)mlirBlockGetNumArguments(block); i < count; i++)
    RD_PUSH(ir->arena, &values, mlirBlockGetArgument(block, i));
  return values;
}

rd_types rd_types_of(rd_ir *ir, rd_values values) {
  rd_types types = {0};
  for (int i = 0; i < values.count; i++)
    RD_PUSH(ir->arena, &types, mlirValueGetType(values.items[i]));
  return types;
}

MlirBlock rd_body(MlirOperation op, int region) {
  return mlirRegionGetFirstBlock(mlirOperationGetRegion(op, region));
}

MlirOperation rd_producer(MlirValue value) {
  return mlirValueIsAOpResult(value) ? mlirOpResultGetOwner(value) : (MlirOperation){NULL};
}

MlirBlock rd_defining_block(MlirValue value) {
  return mlirValueIsABlockArgument(value) ? mlirBlockArgumentGetOwner(value)
                                          : mlirOperationGetBlock(rd_producer(value));
}

MlirOperation rd_only_user(MlirValue value) {
  MlirOpOperand use = mlirValueGetFirstUse(value);
  bool one = !mlirOpOperandIsNull(use) && mlirOpOperandIsNull(mlirOpOperandGetNextUse(use));
  return one ? mlirOpOperandGetOwner(use) : (MlirOperation){NULL};
}

rd_ops rd_users(rd_ir *ir, MlirValue value) {
  rd_ops users = {0};
  for (MlirOpOperand use = mlirValueGetFirstUse(value); !mlirOpOperandIsNull(use);
       use = mlirOpOperandGetNextUse(use))
    RD_PUSH(ir->arena, &users, mlirOpOperandGetOwner(use));
  return users;
}

bool rd_op_touches(MlirOperation op, bool (*test)(MlirValue)) {
  for (int i = 0; i < mlirOperationGetNumOperands(op); i++)
    if (test(rd_operand(op, i)))
      return true;
  for (int i = 0; i < mlirOperationGetNumResults(op); i++)
    if (test(rd_result(op, i)))
      return true;
  return false;
}

bool rd_is_used(MlirValue value) {
  return !mlirOpOperandIsNull(mlirValueGetFirstUse(value));
}

rd_ops rd_block_ops(rd_ir *ir, MlirBlock block) {
  rd_ops ops = {0};
  if (mlirBlockIsNull(block))
    return ops;
  for (MlirOperation op = mlirBlockGetFirstOperation(block); !mlirOperationIsNull(op);
       op = mlirOperationGetNextInBlock(op))
    RD_PUSH(ir->arena, &ops, op);
  return ops;
}

static void collect_nested(rd_ir *ir, MlirOperation root, rd_ops *ops) {
  for (int region = 0; region < mlirOperationGetNumRegions(root); region++)
    for (MlirBlock block = rd_body(root, region); !mlirBlockIsNull(block);
         block = mlirBlockGetNextInRegion(block))
      for (MlirOperation op = mlirBlockGetFirstOperation(block); !mlirOperationIsNull(op);
           op = mlirOperationGetNextInBlock(op)) {
        collect_nested(ir, op, ops);
        RD_PUSH(ir->arena, ops, op);
      }
}

rd_ops rd_nested_ops(rd_ir *ir, MlirOperation root) {
  rd_ops ops = {0};
  collect_nested(ir, root, &ops);
  return ops;
}

rd_ops rd_functions(rd_ir *ir, MlirOperation module) {
  rd_ops ops = rd_block_ops(ir, rd_body(module, 0)), functions = {0};
  for (int i = 0; i < ops.count; i++)
    if (rd_op_is(ops.items[i], "func.func") && !mlirBlockIsNull(rd_body(ops.items[i], 0)))
      RD_PUSH(ir->arena, &functions, ops.items[i]);
  return functions;
}

bool rd_is_tensor(MlirValue value) {
  return mlirTypeIsARankedTensor(mlirValueGetType(value));
}

rd_integers rd_shape(rd_ir *ir, MlirType type) {
  rd_integers shape = {0};
  int count = mlirTypeIsARankedTensor(type) ? (int)mlirShapedTypeGetRank(type) : 0;
  /* MLIR's mark for an unknown extent is REDIST_DYNAMIC. */
  for (int d = 0; d < count; d++)
    RD_PUSH(ir->arena, &shape, mlirShapedTypeGetDimSize(type, d));
  return shape;
}

MlirType rd_element_type(MlirType type) {
  return mlirTypeIsATensor(type) ? mlirShapedTypeGetElementType(type) : type;
}
