/* The pass redist-merge-rolls. */
#ifndef RD_TRANSFORMS_REWRITE_ROLLS_H
#define RD_TRANSFORMS_REWRITE_ROLLS_H

#include "ir/ir.h"

void rd_merge_rolls(rd_ir *ir, MlirOperation function);

#endif
