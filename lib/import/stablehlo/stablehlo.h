/* The front end for StableHLO and CHLO, in the generic form. A folder uses only those above it:
 *
 *   base        lowered values, loop nests, and the reading of attributes
 *   scalars     arithmetic on single cells
 *   walk        the table of ops, the walk over blocks, and ops that hold or call blocks
 *   arrays      elementwise ops, and those that move cells in a fixed pattern
 *   indexing    gather and scatter
 *   reductions  reductions, windows and sums of products
 *   sorting     sorts and top_k
 *   collectives shard_map, and what ranks do together in it
 *   library     what XLA leaves to a library or to the host
 */
#ifndef RD_IMPORT_STABLEHLO_H
#define RD_IMPORT_STABLEHLO_H

#include "ir/ir.h"

/* Rewrites every `stablehlo` and `chlo` op into the core form, func.call and `tensor` ops; a
 * module with none is unchanged. False after reporting errors. */
bool rd_import_stablehlo(rd_ir *ir, MlirOperation module);

#endif
