/* Keeping a tile small while it waits at a redist.barrier. */
#ifndef RD_TRANSFORMS_BARRIERS_H
#define RD_TRANSFORMS_BARRIERS_H

#include "ir/ir.h"

/* On a function of the per-rank form. */
void rd_gather_after_barriers(rd_ir *ir, MlirOperation function);

#endif
