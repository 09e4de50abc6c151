/* Which values of the per-rank form may differ between ranks that should hold the same bits. BLAS,
 * FFTW, LAPACK, libm and users' kernels may round differently on each machine. */
#ifndef RD_TRANSFORMS_DRIFT_H
#define RD_TRANSFORMS_DRIFT_H

#include "ir/ir.h"

typedef struct {
  rd_ir *ir;
  rd_map remedies; /* From each value that may drift. */
  bool grew;
} rd_drift;

rd_drift rd_find_drift(rd_ir *ir, MlirOperation function);
/* A few small values, which may be just this one: if they are equal on all ranks, so is it. None
 * if it cannot drift. */
rd_values rd_drift_remedy(const rd_drift *drift, MlirValue value);
/* The scalars on which all ranks must agree for the op to work. */
rd_values rd_steering_values(rd_ir *ir, MlirOperation op);
/* Whether the op is a branch or a loop of the whole program, on which all ranks go the same way. */
bool rd_is_shared_control(MlirOperation op);

#endif
