/* The pass redist-widen-interiors. */
#ifndef RD_TRANSFORMS_INTERIORS_H
#define RD_TRANSFORMS_INTERIORS_H

#include "ir/ir.h"

void rd_widen_interiors(rd_ir *ir, MlirOperation function);

#endif
