/* Loops that end where generated C's do, and calls of combiners. */
#include "dialect/dialect.h"
#include "lower/ops/ops.h"

static bool is_unsigned(MlirOperation loop) {
  return !mlirAttributeIsNull(rd_attribute(loop, "unsignedCmp"));
}

/* No extent comes near the end of an `index`. */
static bool cannot_overflow(MlirOperation loop) {
  int64_t step;
  return rd_constant_integer(rd_operand(loop, 2), &step) &&
         (step == 1 || (step > 0 && step <= INT32_MAX &&
                        mlirTypeIsAIndex(mlirValueGetType(rd_operand(loop, 2)))));
}

/* Counts trips, so that the index cannot wrap round on its way past the end. */
void rd_lower_for(rd_lowering *self, MlirOperation op) {
  if (cannot_overflow(op))
    return;
  rd_builder at = rd_before(self->ir, op);
  MlirValue first = rd_operand(op, 0), end = rd_operand(op, 1), step = rd_operand(op, 2);
  MlirValue zero = rd_build_integer(&at, mlirValueGetType(step), 0);
  MlirValue one = rd_build_integer(&at, mlirValueGetType(step), 1);
  MlirValue moves = rd_build_compare(&at, "ne", step, zero);
  MlirValue runs = rd_build_compare(&at, is_unsigned(op) ? "ult" : "slt", first, end);
  MlirValue reach =
      rd_build_binary(&at, "arith.subi", rd_build_binary(&at, "arith.subi", end, first), one);
  MlirValue further =
      rd_build_binary(&at, "arith.divui", reach, rd_build_select(&at, moves, step, one));
  MlirValue trips = rd_build_binary(&at, "arith.addi", further, one);
  trips = rd_build_select(&at, rd_build_binary(&at, "arith.andi", runs, moves), trips, zero);
  const MlirValue bounds[] = {zero, trips, one};
  for (int i = 0; i < (int)RD_COUNT(bounds); i++)
    mlirOperationSetOperand(op, i, bounds[i]);
  rd_set_attribute(op, "unsignedCmp", mlirUnitAttrGet(self->ir->context));

  MlirValue trip = mlirBlockGetArgument(rd_body(op, 0), 0);
  rd_builder body = rd_before(self->ir, mlirBlockGetFirstOperation(rd_body(op, 0)));
  MlirValue distance = rd_build_binary(&body, "arith.muli", step, step);
  mlirValueReplaceAllUsesOfWith(trip, rd_build_binary(&body, "arith.addi", first, distance));
  mlirOperationSetOperand(rd_producer(distance), 0, trip);
}

static bool may_fail(rd_ir *ir, MlirOperation loop) {
  rd_ops ops = rd_nested_ops(ir, loop);
  for (int i = 0; i < ops.count; i++)
    if (rd_op_in_dialect(ops.items[i], "redist") && rd_op_touches(ops.items[i], rd_is_tensor))
      return true;
  return false;
}

/* After a failure, steps leave their results unset, and those might never meet the condition. */
void rd_lower_while(rd_lowering *self, MlirOperation op) {
  if (!may_fail(self->ir, op))
    return;
  MlirOperation condition = mlirBlockGetTerminator(rd_body(op, 0));
  rd_builder at = rd_before(self->ir, condition);
  MlirValue sound = rd_build_call_for(self->target, &at, "rt_lowered_is_sound", self->target->index,
                                      RD_VALUES(self->plan));
  sound = rd_build_compare(&at, "ne", sound, rd_build_index(&at, 0));
  mlirOperationSetOperand(condition, 0,
                          rd_build_binary(&at, "arith.andi", rd_operand(condition, 0), sound));
}

void rd_lower_combine(rd_lowering *self, MlirOperation op) {
  rd_builder at = rd_before(self->ir, op);
  const char *combiner = rd_string_of(self->ir, rd_attribute(op, "combiner"));
  rd_replace(op, rd_build_function_call(self->target, &at, combiner,
                                        RD_TYPES(mlirValueGetType(rd_result(op, 0))),
                                        rd_operands(self->ir, op)));
}
