/* Loading the redist dialect, and what its IRDL cannot say. */
#ifndef RD_DIALECT_DIALECT_H
#define RD_DIALECT_DIALECT_H

#include "ir/ir.h"
#include "redist/step.h"

enum { RD_IR_VERSION = 2 };

/* Loads the dialect and those that the passes build ops of. Loading twice is harmless. */
bool rd_dialect_load(MlirContext context);
/* Adds the dialect, and stand-ins for those of JAX that the registry lacks. */
void rd_dialects_register(MlirDialectRegistry registry);
/* Whether the module is in the per-rank form: whether it has `redist.version`. */
bool rd_is_per_rank(MlirOperation module);
/* Whether the op, which may be null, is a step, and of which kind. */
bool rd_is_step(MlirOperation op, redist_step_kind *kind);
/* Reports an error unless the type's elements are known and its bytes can be counted. */
bool rd_check_bytes(rd_ir *ir, MlirOperation op, MlirType type);

#endif
