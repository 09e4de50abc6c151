/* Steps that store their result transposed. Dimension i of the stored tile is dimension order[i] of
 * the layout that the step leads to. */
#ifndef RD_DIALECT_TRANSPOSED_H
#define RD_DIALECT_TRANSPOSED_H

#include "ir/layouts.h"

#define RD_ORDER "redist.order"

rd_integers rd_inverse_order(rd_ir *ir, rd_integers order);
const redist_layout *rd_transposed_layout(rd_ir *ir, const redist_layout *layout,
                                          rd_integers order);
bool rd_has_halo_or_window(const redist_layout *layout);

/* Whether the step may have an order. */
bool rd_step_can_transpose(rd_ir *ir, MlirOperation step);
/* The layout that the step leads to, before any transposition. NULL after an error. */
const redist_layout *rd_step_target(rd_ir *ir, MlirOperation step);

#endif
