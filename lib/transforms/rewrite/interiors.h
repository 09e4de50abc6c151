/* Stencils that update the interior of an array. */
#ifndef RD_TRANSFORMS_INTERIORS_H
#define RD_TRANSFORMS_INTERIORS_H

#include "ir/ir.h"

/* False after an error. */
bool rd_widen_interiors(rd_ir *ir, MlirOperation function);

#endif
