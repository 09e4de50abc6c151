/* MLIR's C API cannot list the symbols that an op names. */
#ifndef RD_SHIM_SYMBOLS_H
#define RD_SHIM_SYMBOLS_H

#include <mlir-c/IR.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The outermost name of each symbol reference in the op's own attributes and properties, as string
 * attributes. Stores up to `capacity` of them, and gives their number. */
int rd_shim_symbol_uses(MlirOperation op, MlirAttribute *names, int capacity);

#ifdef __cplusplus
}
#endif

#endif
