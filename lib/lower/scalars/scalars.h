/* Scalar ops get the results that generated C gives them. Most need nothing for that. */
#ifndef RD_LOWER_SCALARS_H
#define RD_LOWER_SCALARS_H

#include "lower/function/lowering.h"

/* Leaves any other op as it is. */
void rd_lower_scalar_op(rd_lowering *self, MlirOperation op);

#endif
