/* Rewrites of the core form that leave the search better choices. */
#include "transforms/rewrite/prepare.h"

#include "ir/generic.h"
#include "ir/rewrites.h"
#include "transforms/analysis/loops.h"
#include "transforms/rewrite/annotations.h"
#include "transforms/rewrite/interiors.h"

enum { MAX_BROADCAST_COPIES = 8 };

/* As a lookup, one cell of a split tensor is fetched without gathering the rest. */
static void fetch_one_cell(rd_ir *ir, MlirOperation extract) {
  rd_builder builder = rd_before(ir, extract);
  MlirType cell = rd_tensor_type((rd_integers){0}, mlirValueGetType(rd_result(extract, 0)));
  rd_access output = {.value = rd_build_value(&builder, "tensor.empty", cell, (rd_values){0})};
  MlirOperation lookup =
      rd_build_generic(&builder, &(rd_generic){.output_count = 1, .accesses = &output});
  rd_builder inside = rd_at_end(ir, rd_body(lookup, 0), builder.location);
  MlirOperation copy = mlirOperationClone(extract);
  rd_insert(&inside, copy);
  rd_build_yield(&inside, RD_VALUES(rd_result(copy, 0)));
  rd_replace(extract, RD_VALUES(rd_build_value(&builder, "tensor.extract", rd_element_type(cell),
                                               RD_VALUES(rd_result(lookup, 0)))));
}

/* The products of a shape's leading extents. */
static rd_integers boundaries_of(rd_ir *ir, MlirType type) {
  rd_integers products = rd_shape(ir, type);
  for (int d = 1; d < products.count; d++)
    products.items[d] *= products.items[d - 1];
  return products;
}

static bool nests_with_all(int64_t boundary, rd_integers others) {
  for (int i = 0; i < others.count; i++)
    if (boundary % others.items[i] && others.items[i] % boundary)
      return false;
  return true;
}

/* No split of 7x9 is one of 9x7, but each is one of 63. So such dimensions are merged first, and
 * only the cells at the ends of the blocks move. */
static void merge_before_splitting(rd_ir *ir, MlirOperation reshape) {
  MlirType from = mlirValueGetType(rd_operand(reshape, 0));
  MlirType to = mlirValueGetType(rd_result(reshape, 0));
  if (!mlirShapedTypeHasStaticShape(from) || !mlirShapedTypeHasStaticShape(to))
    return;
  rd_integers own = boundaries_of(ir, from), others = boundaries_of(ir, to), merged = {0};
  if (own.count == 0 || own.items[own.count - 1] == 0)
    return;
  for (int64_t d = 0, covered = 1; d < own.count; d++)
    if (nests_with_all(own.items[d], others)) {
      RD_PUSH(ir->arena, &merged, own.items[d] / covered);
      covered = own.items[d];
    }
  if (merged.count == own.count)
    return;
  rd_builder builder = rd_before(ir, reshape);
  mlirOperationSetOperand(reshape, 0,
                          rd_build_value(&builder, "redist.reshape",
                                         rd_tensor_type(merged, rd_element_type(from)),
                                         RD_VALUES(rd_operand(reshape, 0))));
}

static bool is_broadcast(rd_ir *ir, MlirOperation op) {
  MlirBlock body = rd_body(op, 0);
  MlirOperation first = mlirBlockGetFirstOperation(body);
  if (mlirOperationGetNumOperands(op) != 2 || !rd_op_is(first, "linalg.yield") ||
      !mlirValueEqual(rd_operand(first, 0), mlirBlockGetArgument(body, 0)) ||
      !rd_is_tensor(rd_operand(op, 0)))
    return false;
  return rd_repeats_inputs(ir, op);
}

/* Each reader gets its own copy, so that only the small operand ever changes layout. */
static void unshare_broadcast(rd_ir *ir, MlirOperation broadcast) {
  MlirValue value = rd_result(broadcast, 0);
  rd_ops users = rd_users(ir, value);
  for (int u = 1; u < users.count && users.count <= MAX_BROADCAST_COPIES; u++) {
    MlirOperation copy = mlirOperationClone(broadcast);
    rd_builder builder = rd_after(ir, broadcast);
    rd_insert(&builder, copy);
    MlirOpOperand use = mlirValueGetFirstUse(value);
    mlirOperationSetOperand(mlirOpOperandGetOwner(use), mlirOpOperandGetOperandNumber(use),
                            rd_result(copy, 0));
  }
}

bool rd_prepare(rd_ir *ir, MlirOperation function) {
  rd_bind_annotations(ir, function);
  rd_ops ops = rd_nested_ops(ir, function);
  for (int i = 0; i < ops.count; i++) {
    MlirOperation op = ops.items[i];
    if (rd_op_is(op, "arith.constant"))
      rd_replace_splat(ir, op);
    else if (rd_op_is(op, "redist.reshape"))
      merge_before_splitting(ir, op);
    else if (rd_op_is(op, "tensor.extract") && mlirOperationGetNumOperands(op) > 1 &&
             !rd_is_in_generic(op))
      fetch_one_cell(ir, op);
  }
  if (!rd_widen_interiors(ir, function))
    return false;
  ops = rd_nested_ops(ir, function);
  for (int i = 0; i < ops.count; i++)
    if (rd_is_loop(ops.items[i]) && !rd_is_in_generic(ops.items[i]))
      rd_hoist_invariants(ir, ops.items[i]);
  ops = rd_nested_ops(ir, function);
  for (int i = ops.count - 1; i >= 0; i--)
    if (rd_op_is(ops.items[i], "linalg.generic") && is_broadcast(ir, ops.items[i]))
      unshare_broadcast(ir, ops.items[i]);
  return true;
}
