/* sdy.manual_computation, which is what shard_map and pmap give. */
#ifndef RD_IMPORT_SHARDY_MANUAL_H
#define RD_IMPORT_SHARDY_MANUAL_H

#include "import/shardy/annotation.h"

/* Puts redist.to_local before the op and redist.to_global after it, so that it only calls its body
 * on blocks. It gets the attribute `ranks`, for the StableHLO front end. False after an error. */
bool rd_sdy_import_manual(rd_sdy *sdy, MlirOperation op);

#endif
