/* The front end for the user's own kernels: calls of external functions on tensors, StableHLO's
 * custom calls, and ops of dialects that redist does not know. */
#ifndef RD_IMPORT_CALLS_H
#define RD_IMPORT_CALLS_H

#include "ir/ir.h"

/* Turns each into a redist.call. False after errors. */
bool rd_import_calls(rd_ir *ir, MlirOperation module);

#endif
