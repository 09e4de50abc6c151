/* The pass redist-unflatten. */
#ifndef RD_TRANSFORMS_PROPAGATE_UNFLATTEN_H
#define RD_TRANSFORMS_PROPAGATE_UNFLATTEN_H

#include "ir/ir.h"

void rd_unflatten(rd_ir *ir, MlirOperation function);

#endif
