/* Follows one cell back through elementwise ops, which may add or drop dimensions of extent 1. */
#ifndef RD_TRANSFORMS_ANALYSIS_CELLS_H
#define RD_TRANSFORMS_ANALYSIS_CELLS_H

#include "ir/generic.h"

/* Whether each cell of the generic's one result is made from the cells at the same place. */
bool rd_is_cellwise(rd_ir *ir, MlirOperation op);

/* From a tensor, or a scalar in the body of a cellwise op, to where its value is computed: a scalar
 * op's result, or a tensor that no cellwise op makes. Unless `within` is null, only its ops count.
 */
MlirValue rd_trace_cell(rd_ir *ir, MlirValue value, MlirBlock within);

/* The same for an index from 0 to `last`, also through casts and checks that leave it as it is. */
MlirValue rd_trace_index(rd_ir *ir, MlirValue index, int64_t last, MlirBlock within);

#endif
