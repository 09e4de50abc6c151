/* The run time needs dense tiles. Upstream's bufferization copies a slice that is passed for one,
 * unless the strides of both are unknown: then it just casts. */
#ifndef RD_LOWER_VIEWS_H
#define RD_LOWER_VIEWS_H

#include "ir/ir.h"

/* In a lowered function, gives calls a copy of each such tensor that may end up as a slice. */
void rd_copy_views_for_calls(rd_ir *ir, MlirOperation function);

#endif
