#include "dialect/rewritten.h"

#include <mlir-c/Dialect/Linalg.h>
#include <mlir-c/Pass.h>

#include "dialect/dialect.h"
#include "ir/generic.h"
#include "ir/layouts.h"

static bool is_tile(MlirValue value) {
  return rd_is_tile_type(mlirValueGetType(value));
}

static bool has_named_op(rd_ops ops) {
  for (const MlirOperation *op = ops.items; op < ops.items + ops.count; op++)
    if (rd_op_in_dialect(*op, "linalg") && rd_op_touches(*op, rd_is_tensor) &&
        !rd_op_is(*op, "linalg.generic"))
      return true;
  return false;
}

static bool generalize(rd_ir *ir, MlirOperation module) {
  MlirPassManager manager = mlirPassManagerCreate(ir->context);
  mlirPassManagerAddOwnedPass(manager, mlirCreateLinalgLinalgGeneralizeNamedOpsPass());
  bool succeeded = mlirLogicalResultIsSuccess(mlirPassManagerRunOnOp(manager, module));
  mlirPassManagerDestroy(manager);
  return succeeded;
}

static MlirValue build_empty(rd_builder *builder, MlirType tile) {
  return rd_build_value(builder, "redist.empty", tile, (rd_values){0});
}

/* Outputs come first. */
static const redist_dim *dim_on_loop(rd_ir *ir, MlirOperation op, const rd_generic *generic,
                                     int loop) {
  for (int i = generic->input_count + generic->output_count - 1; loop >= 0 && i >= 0; i--)
    for (int d = 0; is_tile(rd_operand(op, i)) && d < generic->accesses[i].dim_count; d++)
      if (generic->accesses[i].subscripts[d].loop == loop) {
        const redist_layout *layout =
            rd_layout_of_type(ir, op, mlirValueGetType(rd_operand(op, i)));
        return layout && d < layout->dim_count ? &layout->dims[d] : NULL;
      }
  return NULL;
}

/* The layout that holds just the cells which the generic reads of a tensor, or NULL. */
static const redist_layout *layout_read_by(rd_ir *ir, MlirOperation op, MlirValue tensor) {
  if (!rd_op_is(op, "linalg.generic") || mlirOperationGetNumResults(op) == 0 ||
      !is_tile(rd_result(op, 0)))
    return NULL;
  const redist_layout *result = rd_layout_of_type(ir, op, mlirValueGetType(rd_result(op, 0)));
  rd_generic generic = rd_generic_read(ir, op);
  const rd_access *access = generic.accesses;
  while (!mlirValueEqual(access->value, tensor))
    access++;
  redist_dim *dims = RD_NEW(ir->arena, redist_dim, access->dim_count);
  for (int d = 0; d < access->dim_count; d++) {
    const redist_dim *dim = dim_on_loop(ir, op, &generic, access->subscripts[d].loop);
    if (!dim)
      return NULL;
    dims[d] = *dim;
  }
  redist_layout layout = {result ? result->mesh : NULL, access->dim_count, dims, 0, NULL, NULL};
  return result ? RD_COPY(ir->arena, redist_layout, &layout, 1) : NULL;
}

/* To name an op, upstream first makes its broadcasts and transposes into tensors of their own. */
static void give_layout(rd_ir *ir, MlirOperation op) {
  if (mlirOperationGetNumResults(op) != 1 || is_tile(rd_result(op, 0)))
    return;
  MlirValue result = rd_result(op, 0);
  int output = (int)mlirOperationGetNumOperands(op) - 1;
  const redist_layout *layout = layout_read_by(ir, rd_only_user(result), result);
  if (!layout || !rd_op_is(rd_producer(rd_operand(op, output)), "tensor.empty"))
    return;
  rd_builder at = rd_before(ir, op);
  mlirValueSetType(result, rd_tile_type(ir, layout, rd_element_type(mlirValueGetType(result))));
  mlirOperationSetOperand(op, output, build_empty(&at, mlirValueGetType(result)));
}

static void take_empty(rd_ir *ir, MlirOperation op) {
  rd_builder at = rd_before(ir, op);
  if (!rd_is_used(rd_result(op, 0)))
    mlirOperationDestroy(op);
  else if (is_tile(rd_result(op, 0)))
    rd_replace(op, RD_VALUES(build_empty(&at, mlirValueGetType(rd_result(op, 0)))));
}

static MlirAttribute encoding_of(MlirValue tile) {
  return mlirRankedTensorTypeGetEncoding(mlirValueGetType(tile));
}

/* A cast within one layout only told of an extent, and any other was a generic that copies. */
static void take_cast(rd_ir *ir, MlirOperation op) {
  MlirValue from = rd_operand(op, 0), to = rd_result(op, 0);
  if (!is_tile(from) || !is_tile(to))
    return;
  if (mlirAttributeEqual(encoding_of(from), encoding_of(to))) {
    rd_replace(op, RD_VALUES(from));
    return;
  }
  rd_builder at = rd_before(ir, op);
  int count = (int)mlirShapedTypeGetRank(mlirValueGetType(to));
  const rd_access accesses[] = {
      rd_access_identity(ir, from, count),
      rd_access_identity(ir, build_empty(&at, mlirValueGetType(to)), count)};
  MlirOperation copy = rd_build_generic(&at, &(rd_generic){count, NULL, 1, 1, accesses});
  rd_builder body = rd_at_end(ir, rd_body(copy, 0), at.location);
  rd_build_yield(&body, RD_VALUES(mlirBlockGetArgument(body.block, 0)));
  rd_replace(op, rd_results(ir, copy));
}

static void follow_outputs(MlirOperation op) {
  int count = (int)mlirOperationGetNumResults(op);
  for (int k = 0, first = (int)mlirOperationGetNumOperands(op) - count; k < count; k++)
    mlirValueSetType(rd_result(op, k), mlirValueGetType(rd_operand(op, first + k)));
}

static void take_select(rd_ir *ir, MlirOperation op) {
  if (!is_tile(rd_result(op, 0)) || rd_is_tensor(rd_operand(op, 0)))
    return;
  rd_builder at = rd_before(ir, op);
  MlirOperation choice =
      rd_build(&at, (rd_op_spec){"scf.if", RD_VALUES(rd_operand(op, 0)),
                                 rd_types_of(ir, rd_results(ir, op)), .region_count = 2});
  for (int r = 0; r < 2; r++) {
    rd_builder branch = rd_at_end(ir, rd_add_block(choice, r, (rd_types){0}), at.location);
    rd_build(&branch, (rd_op_spec){"scf.yield", .operands = RD_VALUES(rd_operand(op, 1 + r))});
  }
  rd_replace(op, rd_results(ir, choice));
}

/* A tile with no values that `cse` has shared, or that was hoisted, would be kept and copied. */
static void unshare_empty(rd_ir *ir, MlirOperation op) {
  MlirValue empty = rd_result(op, 0);
  MlirOperation only = rd_only_user(empty);
  if (!rd_is_used(empty) ||
      (!mlirOperationIsNull(only) &&
       mlirBlockEqual(mlirOperationGetBlock(only), mlirOperationGetBlock(op))))
    return;
  while (rd_is_used(empty)) {
    MlirOpOperand use = mlirValueGetFirstUse(empty);
    rd_builder at = rd_before(ir, mlirOpOperandGetOwner(use));
    if (rd_is_in_generic(at.before))
      return;
    mlirOperationSetOperand(at.before, mlirOpOperandGetOperandNumber(use),
                            build_empty(&at, mlirValueGetType(empty)));
  }
  mlirOperationDestroy(op);
}

static void take_function(rd_ir *ir, MlirOperation function) {
  rd_ops ops = rd_nested_ops(ir, function);
  for (int i = ops.count - 1; i >= 0; i--)
    if (rd_op_is(ops.items[i], "linalg.generic"))
      give_layout(ir, ops.items[i]);
  for (const MlirOperation *op = ops.items; op < ops.items + ops.count; op++) {
    if (rd_op_is(*op, "tensor.empty"))
      take_empty(ir, *op);
    else if (rd_op_is(*op, "tensor.cast"))
      take_cast(ir, *op);
    else if (rd_op_is(*op, "linalg.generic"))
      follow_outputs(*op);
    else if (rd_op_is(*op, "arith.select"))
      take_select(ir, *op);
    else if (rd_op_is(*op, "redist.empty"))
      unshare_empty(ir, *op);
  }
}

bool rd_take_rewritten(rd_ir *ir, MlirOperation module) {
  if (!rd_is_per_rank(module))
    return true;
  if (has_named_op(rd_nested_ops(ir, module)) && !generalize(ir, module))
    return false;
  rd_ops functions = rd_functions(ir, module);
  for (int i = 0; i < functions.count; i++)
    if (!rd_has_attribute(functions.items[i], "redist.scheduled"))
      take_function(ir, functions.items[i]);
  return ir->error_count == 0;
}
