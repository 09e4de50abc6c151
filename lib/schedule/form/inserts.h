/* How a redist.insert finds its cells. */
#ifndef RD_SCHEDULE_INSERTS_H
#define RD_SCHEDULE_INSERTS_H

#include "ir/ir.h"

/* Whether the op is an insert whose source, on each rank, goes to one box of the result. It is then
 * a kernel, into which the source's producers may be fused. */
bool rd_inserts_by_kernel(rd_ir *ir, MlirOperation op);
/* Whether on every rank, each cell of the source goes so far along the dimension. */
bool rd_has_fixed_shift(rd_ir *ir, MlirOperation op, int dim, int64_t *shift);
/* Whether the source has all the cells along the dimension, each in its own place. */
bool rd_insert_spans(rd_ir *ir, MlirOperation op, int dim);
/* Whether the op is an insert with a fixed shift along every dimension. */
bool rd_is_fixed_insert(rd_ir *ir, MlirOperation op);
/* Whether it is one of a few such inserts into a new tile, as in a concatenation. */
bool rd_inserts_a_piece(rd_ir *ir, MlirOperation op);

#endif
