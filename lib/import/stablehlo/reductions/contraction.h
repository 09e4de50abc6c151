/* What dot_general and convolution share. */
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

#endif
