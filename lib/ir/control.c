/* scf.for, scf.while and scf.if, seen alike. */
#include "ir/control.h"

bool rd_is_control_flow(MlirOperation op) {
  return rd_op_is(op, "scf.for") || rd_op_is(op, "scf.while") || rd_op_is(op, "scf.if");
}

MlirOperation rd_decider(MlirOperation control) {
  return rd_op_is(control, "scf.while") ? mlirBlockGetTerminator(rd_body(control, 0)) : control;
}

rd_values rd_deciding_values(rd_ir *ir, MlirOperation control) {
  rd_values values = rd_operands(ir, rd_decider(control));
  values.count = rd_op_is(control, "scf.for") ? 3 : 1;
  return values;
}
