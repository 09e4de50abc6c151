/* Moves reshapes that merge dimensions past their readers. */
#ifndef RD_TRANSFORMS_REWRITE_FLATTENED_H
#define RD_TRANSFORMS_REWRITE_FLATTENED_H

#include "ir/ir.h"

/* `reshapes` has the redist.reshape ops to start from as its keys. Gives whether any reader
 * changed. */
bool rd_sink_reshapes(rd_ir *ir, MlirOperation function, const rd_map *reshapes);

#endif
