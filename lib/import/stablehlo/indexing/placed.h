/* Padding whose amounts are values at run time. */
#ifndef RD_IMPORT_STABLEHLO_PLACED_H
#define RD_IMPORT_STABLEHLO_PLACED_H

#include "import/stablehlo/base/value.h"

/* The cells of an operand that must hold integers in this shape, as i64 in row-major order. */
const rd_hlo_scalar *rd_hlo_list_of(rd_hlo *hlo, rd_hlo_value list, rd_integers shape);
/* Pads or cuts the value to `shape`. A dimension whose `low` is null stays as it is. */
rd_hlo_value rd_hlo_pad_at(rd_hlo *hlo, rd_hlo_value value, rd_hlo_scalar filler,
                           const rd_hlo_scalar *low, const rd_hlo_scalar *interior,
                           rd_integers shape);

#endif
