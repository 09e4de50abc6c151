/* The manual axes of a per-rank region: those along which its values differ between ranks. In IR
 * they are the layout of an array with one cell for each instance, such as "[4{x}] mesh(x=4, y=2)".
 */
#ifndef RD_IR_MANUAL_H
#define RD_IR_MANUAL_H

#include "ir/layouts.h"

typedef struct {
  const redist_mesh *mesh; /* NULL outside any region. */
  uint32_t axes;           /* A bit for each. */
} rd_manual;

/* On control flow of the per-rank form, in which ranks may take different ways. */
#define RD_RANKS_MARK "redist.ranks"

/* False after an error at `op`. */
bool rd_manual_read(rd_ir *ir, MlirOperation op, MlirAttribute attribute, rd_manual *manual);
MlirAttribute rd_manual_attribute(rd_ir *ir, rd_manual manual);
rd_manual rd_manual_everywhere(const redist_mesh *mesh);
bool rd_is_manual(rd_manual manual, redist_part part);
/* A bit for each axis that splits the layout, or has a pending reduction in it. */
uint32_t rd_axes_in_use(const redist_layout *layout);
/* A dimension with one index for each instance, in row-major order. */
redist_dim rd_instances(redist_arena *arena, rd_manual manual);
/* The layout with one more dimension in front. */
const redist_layout *rd_layout_stacked(redist_arena *arena, redist_dim first,
                                       const redist_layout *layout);

#endif
