/* MLIR's C API cannot leave a pattern out of the canonicalizer. */
#ifndef RD_SHIM_CANONICALIZE_H
#define RD_SHIM_CANONICALIZE_H

#include <mlir-c/Pass.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Without the fold of a tensor.cast into an scf.for, which assumes that what a loop carries never
 * changes its size. */
MlirPass rd_shim_sound_canonicalizer(void);

#ifdef __cplusplus
}
#endif

#endif
