/* The per-rank form as upstream's passes may leave it, or as a user may write it. */
#ifndef RD_DIALECT_REWRITTEN_H
#define RD_DIALECT_REWRITTEN_H

#include "ir/ir.h"

/* Respells named linalg ops, casts and selects of tiles, and tensor.empty, with the form's own ops.
 * What it cannot, it leaves to the verifier. Does nothing to a module in any other form. */
bool rd_take_rewritten(rd_ir *ir, MlirOperation module);

#endif
