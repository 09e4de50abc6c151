/* Loops that a lowering needs for itself. */
#ifndef RD_IMPORT_STABLEHLO_CONTROL_H
#define RD_IMPORT_STABLEHLO_CONTROL_H

#include "import/stablehlo/base/value.h"

/* Replaces the values by others of their types, and gives an i1: whether to go round again. */
typedef rd_hlo_scalar rd_hlo_round(rd_hlo *hlo, rd_hlo_value *values, const void *data);
/* A loop that goes round at least once. Gives the last values. */
rd_hlo_value *rd_hlo_repeat(rd_hlo *hlo, rd_hlo_values initial, rd_hlo_round *round,
                            const void *data);

#endif
