/* How often loops run, and what they do not change. */
#include "transforms/analysis/loops.h"

#include "ir/generic.h"

enum { UNKNOWN_TRIPS = 16 };

bool rd_is_loop(MlirOperation op) {
  return rd_op_is(op, "scf.for") || rd_op_is(op, "scf.while");
}

static bool known_trips(MlirOperation op, double *trips) {
  int64_t first, end, step;
  if (!rd_op_is(op, "scf.for") || !rd_constant_integer(rd_operand(op, 0), &first) ||
      !rd_constant_integer(rd_operand(op, 1), &end) ||
      !rd_constant_integer(rd_operand(op, 2), &step) || step <= 0)
    return false;
  *trips = ((double)end - (double)first) / (double)step;
  return true;
}

double rd_expected_trips(MlirOperation op) {
  double trips = rd_is_loop(op) ? UNKNOWN_TRIPS : 1;
  return known_trips(op, &trips) && trips < 1 ? 1 : trips;
}

MlirOperation rd_hoisted_position(MlirValue value, MlirOperation user) {
  MlirBlock home = rd_defining_block(value);
  for (MlirOperation op = user; !mlirBlockEqual(mlirOperationGetBlock(op), home);) {
    op = mlirOperationGetParentOperation(op);
    if (rd_is_loop(op))
      user = op;
  }
  return user;
}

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

bool rd_may_fault(MlirOperation op) {
  static const char *const names[] = {"tensor.extract",  "arith.divsi",      "arith.divui",
                                      "arith.remsi",     "arith.remui",      "arith.ceildivsi",
                                      "arith.ceildivui", "arith.floordivsi", "scf.while",
                                      "func.call",       "cf.assert"};
  for (size_t i = 0; i < RD_COUNT(names); i++)
    if (rd_op_is(op, names[i]))
      return true;
  return false;
}

static bool reads_from_loop(MlirOperation op, MlirOperation root, MlirOperation loop) {
  for (int i = 0; i < mlirOperationGetNumOperands(op); i++)
    if (is_inside(rd_operand(op, i), loop) && !is_inside(rd_operand(op, i), root))
      return true;
  return false;
}

bool rd_repeats_inputs(rd_ir *ir, MlirOperation op) {
  rd_generic generic = rd_generic_read(ir, op);
  for (int l = 0; l < generic.loop_count; l++)
    if (generic.reduces[l])
      return false;
  for (int i = 0; i < generic.input_count; i++) {
    int loops = 0;
    for (int d = 0; d < generic.accesses[i].dim_count; d++)
      loops += !mlirAffineExprIsAConstant(generic.accesses[i].subscripts[d].expression);
    if (loops >= generic.loop_count)
      return false;
  }
  return true;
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

void rd_hoist_invariants(rd_ir *ir, MlirOperation loop) {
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
