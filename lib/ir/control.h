/* scf.for, scf.while and scf.if, seen alike. */
#ifndef RD_IR_CONTROL_H
#define RD_IR_CONTROL_H

#include "ir/ir.h"

bool rd_is_control_flow(MlirOperation op);
/* The op whose first operands decide which way the control flow goes. */
MlirOperation rd_decider(MlirOperation control);
/* Those operands: a condition, or a loop's bounds and step. */
rd_values rd_deciding_values(rd_ir *ir, MlirOperation control);

#endif
