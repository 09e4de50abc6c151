/* Changing what a function with a body takes and gives. */
#ifndef RD_IR_SIGNATURE_H
#define RD_IR_SIGNATURE_H

#include "ir/ir.h"

/* Makes the function's type that of its body's arguments and of the values that it returns. */
void rd_update_function_type(rd_ir *ir, MlirOperation function);
/* Gives the attributes of one port to `count` ports in its place; 0 removes them. */
void rd_repeat_port_attributes(rd_ir *ir, MlirOperation function, rd_port port, int index,
                               int count);

#endif
