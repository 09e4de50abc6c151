/* Lowering a block: its ops are built anew at hlo->at, and the source is left as it is. */
#ifndef RD_IMPORT_STABLEHLO_BLOCKS_H
#define RD_IMPORT_STABLEHLO_BLOCKS_H

#include "import/stablehlo/base/value.h"

/* The block of one of the op's regions. Null, after a failure, unless there is exactly one and it
 * ends with a return. */
MlirBlock rd_hlo_region(rd_hlo *hlo, MlirOperation op, int region);
/* The same for the function that a symbol names. */
MlirBlock rd_hlo_callee(rd_hlo *hlo, MlirAttribute symbol);
/* Gives the values that the block returns; none after a failure. */
rd_hlo_values rd_hlo_lower_block(rd_hlo *hlo, MlirBlock block, rd_hlo_values arguments);
/* The same for a block that sees no outer values but constants. */
rd_hlo_values rd_hlo_lower_isolated(rd_hlo *hlo, MlirBlock block, rd_hlo_values arguments);
/* The body of a new block for a function, with the same arguments and results but signless. */
void rd_hlo_lower_function(rd_hlo *hlo, MlirOperation function, MlirBlock into);
/* What a value in scope has become; NULL if it has not been lowered. */
const rd_hlo_value *rd_hlo_lowered(const rd_hlo *hlo, MlirValue value);

#endif
