/* The few greatest values along the last dimension, without a sort. */
#ifndef RD_IMPORT_STABLEHLO_SELECTION_H
#define RD_IMPORT_STABLEHLO_SELECTION_H

#include "import/stablehlo/base/value.h"

/* Whether this method applies, and is the faster one. */
bool rd_hlo_has_few_top_values(rd_hlo_value value, int64_t k);
/* Gives the values and their places, as chlo.top_k does. */
void rd_hlo_select_top_values(rd_hlo *hlo, rd_hlo_value value, int64_t k, rd_hlo_value *results);

#endif
