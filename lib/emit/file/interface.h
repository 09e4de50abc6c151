/* The C functions that users call: their declarations and their definitions. */
#ifndef RD_EMIT_INTERFACE_H
#define RD_EMIT_INTERFACE_H

#include "emit/state/function.h"

void rd_declare_interface(rd_function *function, rd_code *code);
/* Everything that the function has in the C file: tables, kernels, the plan and its functions. */
void rd_define_interface(rd_function *function, rd_code *code);

#endif
