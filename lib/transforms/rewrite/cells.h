/* The pass redist-fetch-cells. */
#ifndef RD_TRANSFORMS_REWRITE_CELLS_H
#define RD_TRANSFORMS_REWRITE_CELLS_H

#include "ir/ir.h"

void rd_fetch_cells(rd_ir *ir, MlirOperation function);

#endif
