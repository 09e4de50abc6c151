/* MLIR's C API cannot read the flags of arithmetic ops. */
#ifndef RD_SHIM_ARITH_H
#define RD_SHIM_ARITH_H

#include <mlir-c/IR.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
  bool reassociates;   /* fastmath<reassoc> */
  bool never_infinite; /* fastmath<ninf> */
  bool never_wraps;    /* overflow<nsw> or overflow<nuw> */
} rd_arith_flags;

/* All false for an op that has no such flags. */
rd_arith_flags rd_shim_arith_flags(MlirOperation op);

#ifdef __cplusplus
}
#endif

#endif
