/* How often loops run, and what may be lifted out of them. */
#include "transforms/analysis/loops.h"

#include "ir/generic.h"
#include "ir/manual.h"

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
    if (rd_is_loop(op) || !mlirAttributeIsNull(rd_attribute(op, RD_RANKS_MARK)))
      user = op;
  }
  return user;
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
