/* Constants from the IR as C. */
#ifndef RD_EMIT_LITERALS_H
#define RD_EMIT_LITERALS_H

#include "emit/kernel/scope.h"

/* Whether the op is a constant scalar, which is written wherever it is used. */
bool rd_is_scalar_constant(MlirOperation op);
const char *rd_scalar_literal(rd_module *module, MlirOperation op);
/* Whether every bit of the constant is zero. */
bool rd_is_zero_constant(rd_ir *ir, MlirOperation op);
/* A constant tile becomes a static array. */
void rd_emit_constant(rd_scope *run, MlirOperation op);

#endif
