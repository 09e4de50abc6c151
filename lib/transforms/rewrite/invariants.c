/* A loop stops carrying the tensors that it hands on unchanged, and what depends only on them is
 * lifted out, so that it is computed and moved once:
 *
 *   for (x = a, w = b) { yield x * exp(w), w }    ->    e = exp(b);  for (x = a) { yield x * e }
 */
#include "transforms/rewrite/invariants.h"

#include "ir/generic.h"
#include "transforms/analysis/loops.h"

static bool is_inside(MlirValue value, MlirOperation ancestor) {
  MlirOperation op = mlirBlockGetParentOperation(rd_defining_block(value));
  while (!mlirOperationIsNull(op) && !mlirOperationEqual(op, ancestor))
    op = mlirOperationGetParentOperation(op);
  return !mlirOperationIsNull(op);
}

/* The carried value is left in place, but as a dead end that costs nothing. */
static void bypass_for(MlirOperation loop) {
  MlirBlock body = rd_body(loop, 0);
  MlirOperation yield = mlirBlockGetTerminator(body);
  for (int i = 0; i < mlirOperationGetNumResults(loop); i++) {
    MlirValue argument = mlirBlockGetArgument(body, i + 1), start = rd_operand(loop, i + 3);
    if (!mlirValueEqual(rd_operand(yield, i), argument))
      continue;
    mlirValueReplaceAllUsesOfWith(argument, start);
    mlirValueReplaceAllUsesOfWith(rd_result(loop, i), start);
    mlirOperationSetOperand(yield, i, argument);
  }
}

static void bypass_while(MlirOperation loop) {
  MlirBlock before = rd_body(loop, 0), after = rd_body(loop, 1);
  MlirOperation condition = mlirBlockGetTerminator(before), yield = mlirBlockGetTerminator(after);
  for (int i = 0; i < mlirOperationGetNumResults(loop) && i < mlirOperationGetNumOperands(loop);
       i++) {
    MlirValue tested = mlirBlockGetArgument(before, i), passed = mlirBlockGetArgument(after, i);
    if (!mlirValueEqual(rd_operand(condition, i + 1), tested) ||
        !mlirValueEqual(rd_operand(yield, i), passed))
      continue;
    mlirValueReplaceAllUsesOfWith(tested, rd_operand(loop, i));
    mlirValueReplaceAllUsesOfWith(passed, rd_operand(loop, i));
    mlirValueReplaceAllUsesOfWith(rd_result(loop, i), rd_operand(loop, i));
    mlirOperationSetOperand(condition, i + 1, tested);
    mlirOperationSetOperand(yield, i, passed);
  }
}

static bool reads_from_loop(MlirOperation op, MlirOperation root, MlirOperation loop) {
  for (int i = 0; i < mlirOperationGetNumOperands(op); i++)
    if (is_inside(rd_operand(op, i), loop) && !is_inside(rd_operand(op, i), root))
      return true;
  return false;
}

/* A broadcast costs less to repeat than to keep. */
static bool is_worth_hoisting(rd_ir *ir, MlirOperation op) {
  if (rd_op_is(op, "linalg.generic"))
    return !rd_repeats_inputs(ir, op) || mlirOperationGetNumOperands(op) == 1 ||
           !rd_is_tensor(rd_operand(op, 0));
  return rd_op_in_dialect(op, "arith") || rd_op_in_dialect(op, "math") ||
         rd_op_in_dialect(op, "complex") || rd_op_is(op, "tensor.dim") ||
         rd_op_is(op, "tensor.empty") || rd_op_is(op, "redist.annotate") ||
         rd_op_is(op, "redist.reshape") || rd_op_is(op, "redist.extend");
}

static bool is_invariant(rd_ir *ir, MlirOperation op, MlirOperation loop) {
  if (rd_may_fault(op) || reads_from_loop(op, op, loop) || !is_worth_hoisting(ir, op))
    return false;
  rd_ops nested = rd_nested_ops(ir, op);
  for (int i = 0; i < nested.count; i++)
    if (rd_may_fault(nested.items[i]) || reads_from_loop(nested.items[i], op, loop))
      return false;
  return true;
}

static void hoist_from(rd_ir *ir, MlirOperation loop) {
  if (rd_op_is(loop, "scf.for"))
    bypass_for(loop);
  else
    bypass_while(loop);
  for (int r = 0; r < mlirOperationGetNumRegions(loop); r++) {
    rd_ops ops = rd_block_ops(ir, rd_body(loop, r));
    for (int i = 0; i < ops.count; i++)
      if (is_invariant(ir, ops.items[i], loop))
        mlirOperationMoveBefore(ops.items[i], loop);
  }
}

void rd_hoist_invariants(rd_ir *ir, MlirOperation function) {
  rd_ops ops = rd_nested_ops(ir, function);
  for (int i = 0; i < ops.count; i++)
    if (rd_is_loop(ops.items[i]) && !rd_is_in_generic(ops.items[i]))
      hoist_from(ir, ops.items[i]);
}
