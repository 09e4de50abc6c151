/* The ops of the `shard` dialect that are written for one rank. */
#ifndef RD_IMPORT_SHARD_PER_RANK_H
#define RD_IMPORT_SHARD_PER_RANK_H

#include "ir/ir.h"

/* Makes each function that has any a per-rank region, and removes the grids. Calls must be inlined.
 * False after errors. */
bool rd_import_shard_per_rank(rd_ir *ir, MlirOperation module);

#endif
