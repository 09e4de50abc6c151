/* The user's kernels, as the ops and the calls on tensors that they were. */
#ifndef RD_LOWER_KEPT_H
#define RD_LOWER_KEPT_H

#include "ir/call.h"
#include "lower/function/lowering.h"

/* Replaces the redist.call by its `original`. */
void rd_put_kernel_back(rd_lowering *self, MlirOperation op, rd_call call);
/* Once every type is lowered: declares the external functions that those call. */
void rd_declare_kernels(rd_target *target);

#endif
