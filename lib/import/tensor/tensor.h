/* The tensor dialect, brought down to the core form. */
#ifndef RD_IMPORT_TENSOR_TENSOR_H
#define RD_IMPORT_TENSOR_TENSOR_H

#include "ir/ir.h"

/* Only the ops that make or convert cells where they lie, such as tensor.splat and ub.poison. */
bool rd_lower_tensor_makers(rd_ir *ir, MlirOperation module);
/* Leaves tensor.empty, cast, extract and dim, and any op that it does not know. Also removes
 * unused ops. */
bool rd_lower_tensor_ops(rd_ir *ir, MlirOperation module);

#endif
