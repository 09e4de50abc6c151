/* The pass redist-make-reproducible: reductions whose bits do not depend on the layout. */
#ifndef RD_TRANSFORMS_REPRODUCIBLE_H
#define RD_TRANSFORMS_REPRODUCIBLE_H

#include "ir/ir.h"

/* On the core form, before propagation: rewrites each floating-point sum and product into
 * generics with `redist.tree`. False after a located error. */
bool rd_make_reproducible(rd_ir *ir, MlirOperation module);

#endif
