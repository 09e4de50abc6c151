/* An .mlir file as the tools read it: text or bytecode, within the limits on input. */
#ifndef RD_DIALECT_INPUT_H
#define RD_DIALECT_INPUT_H

#include "redist/base.h"
#include "shim/drivers.h"

/* Upstream's dialects, ours, and stand-ins for JAX's. The caller destroys it. */
MlirDialectRegistry rd_input_registry(void);
/* Reads the file, or standard input for "-". The arena owns the bytes. The message of an error
 * starts with the file's name and "error:", as a diagnostic does. */
redist_status rd_input_read(redist_arena *arena, MlirDialectRegistry registry, const char *path,
                            rd_source *source, redist_error *error);

#endif
