/* The pass redist-unstack. */
#ifndef RD_TRANSFORMS_REWRITE_STACKS_H
#define RD_TRANSFORMS_REWRITE_STACKS_H

#include "ir/ir.h"

void rd_unstack(rd_ir *ir, MlirOperation function);

#endif
