#include "ir/slices.h"

static rd_ops with_nested(rd_ir *ir, MlirOperation op) {
  rd_ops ops = rd_nested_ops(ir, op);
  RD_PUSH(ir->arena, &ops, op);
  return ops;
}

bool rd_slice_needs(const rd_block_slice *slice, MlirValue value) {
  return rd_map_get(&slice->needed, value.ptr) != NULL;
}

rd_block_slice rd_backward_slice(rd_ir *ir, MlirBlock block, rd_values values) {
  rd_block_slice slice = {.needed = {.arena = ir->arena}};
  for (int i = 0; i < values.count; i++)
    rd_map_put(&slice.needed, values.items[i].ptr, block.ptr);
  rd_ops ops = rd_block_ops(ir, block);
  int first = ops.count;
  for (int i = ops.count - 1; i >= 0; i--) {
    bool is_needed = false;
    for (int k = 0; k < mlirOperationGetNumResults(ops.items[i]); k++)
      is_needed |= rd_slice_needs(&slice, rd_result(ops.items[i], k));
    if (!is_needed)
      continue;
    rd_ops users = with_nested(ir, ops.items[--first] = ops.items[i]);
    for (const MlirOperation *user = users.items; user < users.items + users.count; user++)
      for (int k = 0; k < mlirOperationGetNumOperands(*user); k++)
        rd_map_put(&slice.needed, rd_operand(*user, k).ptr, block.ptr);
  }
  slice.ops = (rd_ops){ops.items + first, ops.count - first, 0};
  return slice;
}

MlirValue rd_copy_of(const rd_map *copies, MlirValue value) {
  MlirValue copy = {rd_map_get(copies, value.ptr)};
  return mlirValueIsNull(copy) ? value : copy;
}

void rd_copy_ops(rd_builder *builder, rd_ops ops, rd_map *copies) {
  for (const MlirOperation *op = ops.items; op < ops.items + ops.count; op++) {
    MlirOperation copy = mlirOperationClone(*op);
    rd_insert(builder, copy);
    rd_ops users = with_nested(builder->ir, copy);
    for (const MlirOperation *user = users.items; user < users.items + users.count; user++)
      for (int k = 0; k < mlirOperationGetNumOperands(*user); k++)
        mlirOperationSetOperand(*user, k, rd_copy_of(copies, rd_operand(*user, k)));
    for (int k = 0; k < mlirOperationGetNumResults(copy); k++)
      rd_map_put(copies, rd_result(*op, k).ptr, rd_result(copy, k).ptr);
  }
}
