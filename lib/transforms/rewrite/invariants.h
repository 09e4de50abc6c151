/* The pass redist-hoist-invariants. */
#ifndef RD_TRANSFORMS_REWRITE_INVARIANTS_H
#define RD_TRANSFORMS_REWRITE_INVARIANTS_H

#include "ir/ir.h"

void rd_hoist_invariants(rd_ir *ir, MlirOperation function);

#endif
