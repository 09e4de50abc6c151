/* Constants from the IR as C. */
#ifndef RD_EMIT_LITERALS_H
#define RD_EMIT_LITERALS_H

#include "emit/text/module.h"

/* Whether the op is a constant scalar, which is written wherever it is used. */
bool rd_is_scalar_constant(MlirOperation op);
const char *rd_scalar_literal(rd_module *module, MlirOperation op);
/* An initialiser for one element of a dense attribute. */
const char *rd_dense_element(redist_arena *arena, const redist_element *element,
                             MlirAttribute dense, int64_t index);

#endif
