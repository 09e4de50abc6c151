/* The floats of 8 bits or fewer, which generated code can only move. They are converted through
 * their bits. */
#ifndef RD_IMPORT_STABLEHLO_FLOAT8_H
#define RD_IMPORT_STABLEHLO_FLOAT8_H

#include "import/stablehlo/base/value.h"

bool rd_hlo_is_float8(MlirType type);
/* Gives an f32. */
rd_hlo_scalar rd_hlo_from_float8(rd_hlo *hlo, rd_hlo_scalar scalar);
/* Takes an f32 or an f64, and rounds to the nearest even. What is too large becomes an infinity or,
 * if the type has none, NaN or else its greatest number. */
rd_hlo_scalar rd_hlo_to_float8(rd_hlo *hlo, rd_hlo_scalar scalar, MlirType type);

#endif
