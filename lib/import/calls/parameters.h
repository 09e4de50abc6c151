/* An op's attributes and regions, for a C function that stands for the op. */
#ifndef RD_IMPORT_CALLS_PARAMETERS_H
#define RD_IMPORT_CALLS_PARAMETERS_H

#include "ir/call.h"

/* Attributes that are numbers follow the call's operands, and their types, which may have a sign,
 * go to `written`. The rest become its settings. */
void rd_pass_parameters(rd_builder *builder, MlirOperation op, rd_call *call, rd_types *written);
/* The op in MLIR's generic form. */
const char *rd_generic_text(rd_ir *ir, MlirOperation op);

#endif
