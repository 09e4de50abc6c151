/* Along which axes each value and op of a function differs between ranks. A value does so if it
 * comes from redist.to_local, redist.instance or a collective, or is made in control flow that such
 * a value steers. */
#ifndef RD_IR_VARIATION_H
#define RD_IR_VARIATION_H

#include "ir/manual.h"

typedef struct {
  rd_map manuals; /* From a value or an op. */
  rd_ops steered; /* The control flow in which ranks may take different ways. */
} rd_variation;

/* False after an error. */
bool rd_find_variation(rd_ir *ir, MlirOperation function, rd_variation *variation);
rd_manual rd_value_variation(const rd_variation *variation, MlirValue value);
rd_manual rd_op_variation(const rd_variation *variation, MlirOperation op);
/* The axes along which ranks may take different ways in control flow, or reach it at all. */
rd_manual rd_steering_variation(const rd_variation *variation, MlirOperation control);
/* Gives each steered op RD_RANKS_MARK. */
void rd_mark_steered_ops(rd_ir *ir, const rd_variation *variation);

#endif
