/* Calls of the functions in lib/kernels and lib/runtime. */
#ifndef RD_IMPORT_STABLEHLO_KERNEL_H
#define RD_IMPORT_STABLEHLO_KERNEL_H

#include "import/stablehlo/base/value.h"
#include "ir/call.h"

/* Builds `call` with these operands. Each result comes with its shape and element type, and gets
 * its value. */
void rd_hlo_call_kernel(rd_hlo *hlo, rd_call call, rd_hlo_values operands, rd_hlo_values results);
/* As rt_lapack_type numbers them: f32, f64, and their complex kin. -1 for any other type. */
int rd_hlo_blas_type(MlirType element);

#endif
