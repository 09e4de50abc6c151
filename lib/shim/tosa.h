/* MLIR's C API has none of tosa's own passes, and cannot set a pass's options. */
#ifndef RD_SHIM_TOSA_H
#define RD_SHIM_TOSA_H

#include <mlir-c/Pass.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Adds upstream's lowering of tosa to linalg, tensor, scf and arith, for a func.func. */
void rd_shim_add_tosa_lowering(MlirOpPassManager manager);

#ifdef __cplusplus
}
#endif

#endif
