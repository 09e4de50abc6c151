/* Makes ranks agree where a library's rounding could set them apart. */
#ifndef RD_TRANSFORMS_UNIFY_H
#define RD_TRANSFORMS_UNIFY_H

#include "ir/ir.h"

/* Puts redist.unify into a function of the per-rank form, so that its results, and the scalars that
 * steer its communication, have the same bits on all the ranks that hold them. */
void rd_unify_replicas(rd_ir *ir, MlirOperation function);

#endif
