/* The limits on nesting, for the attributes and types of a bytecode file. */
#ifndef RD_DIALECT_BYTECODE_H
#define RD_DIALECT_BYTECODE_H

#include <mlir-c/Support.h>

#include "redist/base.h"

/* Which limit the file exceeds, or NULL. Damage is left for MLIR's reader to report. */
const char *rd_bytecode_excess(redist_arena *arena, MlirStringRef file);

#endif
