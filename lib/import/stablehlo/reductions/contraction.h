/* Sums of products, for the dots and convolutions. */
#ifndef RD_IMPORT_STABLEHLO_CONTRACTION_H
#define RD_IMPORT_STABLEHLO_CONTRACTION_H

#include "import/stablehlo/base/nest.h"

/* For a nest that has read its two factors, and whose first loops are the result's dimensions.
 * Gives the factors and the sum so far, in the type to accumulate in. */
rd_hlo_scalar *rd_hlo_enter_products(rd_hlo_nest *nest, rd_integers shape, MlirType element);
rd_hlo_value rd_hlo_leave_products(rd_hlo_nest *nest, const rd_hlo_scalar *cells, MlirType element);
/* Whether a factor is empty; if so, the result is made zero. */
bool rd_hlo_sums_nothing(rd_hlo *hlo, rd_hlo_values factors, rd_hlo_value *result);
/* Replaces 8-bit floats by f32, so that they are not decoded again for each product. */
void rd_hlo_widen_factors(rd_hlo *hlo, rd_hlo_values factors);

/* For the left operand, and then the right. */
typedef struct {
  rd_integers batch[2], summed[2];
} rd_hlo_dot_dims;
/* The result has the batch dimensions, then the others of each operand. Checks its arguments. */
rd_hlo_value rd_hlo_dot(rd_hlo *hlo, rd_hlo_value left, rd_hlo_value right, rd_hlo_dot_dims dims,
                        MlirType element);

#endif
