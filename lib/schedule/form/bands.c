/* The pass and the verifier share these rules. */
#include "schedule/form/bands.h"

#include "dialect/transposed.h"
#include "schedule/form/strip_rules.h"

/* A product that adds to its output might need a copy of that, between it and its step. */
static bool is_fresh_product(MlirOperation op) {
  return rd_op_is(op, "linalg.generic") && rd_has_attribute(op, RD_PRODUCT) &&
         rd_has_attribute(op, RD_FROM_ZERO) && !rd_has_attribute(op, RD_STRIP_LOOPS);
}

static bool moves_rows(MlirOperation step) {
  return !mlirOperationIsNull(step) && rd_has_attribute(step, RD_CHANNEL) &&
         !rd_has_attribute(step, RD_ORDER) && !rd_has_attribute(step, RD_AHEAD) &&
         !rd_op_is(step, "redist.update_halo");
}

static int loop_over_rows(const rd_generic *generic, int operand) {
  for (int loop = 0; loop < generic->loop_count; loop++)
    if (rd_dim_cut_by(&generic->accesses[operand], loop) == 0)
      return loop;
  return -1;
}

int rd_arriving_loop(rd_ir *ir, MlirOperation wait, MlirOperation op) {
  if (!rd_op_is(wait, "redist.wait") || !is_fresh_product(op) ||
      !moves_rows(rd_producer(rd_operand(wait, 0))))
    return -1;
  bool first = mlirValueEqual(rd_operand(op, 0), rd_result(wait, 0));
  if (first == mlirValueEqual(rd_operand(op, 1), rd_result(wait, 0)))
    return -1;
  rd_generic generic = rd_generic_read(ir, op);
  int loop = loop_over_rows(&generic, !first);
  return loop >= 0 && (generic.reduces[loop] || rd_dim_cut_by(&generic.accesses[2], loop) >= 0)
             ? loop
             : -1;
}

int rd_leaving_loop(const rd_generic *generic) {
  return loop_over_rows(generic, 2);
}

bool rd_may_leave(rd_ir *ir, MlirOperation op, MlirOperation next) {
  bool is_fft = rd_op_is(op, "redist.fft");
  if (!(is_fft || is_fresh_product(op)) || rd_has_attribute(op, RD_ARRIVING) ||
      rd_has_attribute(op, RD_INTERIOR) ||
      !(moves_rows(next) || (rd_op_is(next, "redist.fft") && rd_has_attribute(next, RD_LEAVING))) ||
      !mlirValueEqual(rd_operand(next, 0), rd_result(op, 0)))
    return false;
  if (is_fft)
    return rd_integer_of(rd_attribute(op, "dimension"), 0) > 0;
  rd_generic generic = rd_generic_read(ir, op);
  return rd_leaving_loop(&generic) >= 0;
}

bool rd_leaves(MlirOperation op) {
  return !mlirOperationIsNull(op) && rd_has_attribute(op, RD_LEAVING);
}

bool rd_is_read_in_bands(MlirOperation wait) {
  return rd_has_attribute(mlirOperationGetNextInBlock(wait), RD_ARRIVING);
}

MlirOperation rd_leaving_step(MlirOperation op) {
  while (rd_has_attribute(op, RD_LEAVING))
    op = mlirOperationGetNextInBlock(op);
  return op;
}

void rd_check_bands(const rd_schedule *schedule, MlirOperation op) {
  rd_ir *ir = schedule->ir;
  MlirOperation wait = rd_previous_op(schedule, op);
  if (rd_has_attribute(op, RD_ARRIVING) && rd_arriving_loop(ir, wait, op) < 0)
    rd_op_error(ir, op,
                RD_ARRIVING
                " needs a product from zero, just after the redist.wait whose rows it reads");
  if (rd_has_attribute(op, RD_LEAVING) && !rd_may_leave(ir, op, mlirOperationGetNextInBlock(op)))
    rd_op_error(ir, op,
                RD_LEAVING " needs a product from zero or an FFT within rows, just before the "
                           "started step or the leaving FFT that takes its result");
}
