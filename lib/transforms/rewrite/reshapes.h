/* The pass redist-merge-reshapes. */
#ifndef RD_TRANSFORMS_REWRITE_RESHAPES_H
#define RD_TRANSFORMS_REWRITE_RESHAPES_H

#include "ir/ir.h"

void rd_merge_reshapes(rd_ir *ir, MlirOperation function);

#endif
