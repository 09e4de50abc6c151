/* The pass redist-fill-splats. */
#ifndef RD_TRANSFORMS_REWRITE_SPLATS_H
#define RD_TRANSFORMS_REWRITE_SPLATS_H

#include "ir/ir.h"

void rd_fill_splats(rd_ir *ir, MlirOperation function);

#endif
