/* Sorts of more inputs than redist.sort takes. */
#ifndef RD_IMPORT_STABLEHLO_WIDE_SORT_H
#define RD_IMPORT_STABLEHLO_WIDE_SORT_H

#include "import/stablehlo/base/value.h"

/* Sorts `order`, which holds each cell's own place along `dim`, as a stable sort of the inputs with
 * this comparator would. */
rd_hlo_value rd_hlo_sort_by_network(rd_hlo *hlo, rd_hlo_values inputs, rd_hlo_value order, int dim,
                                    MlirBlock comparator);
/* Each cell is taken from the place along `dim` that `order` holds. */
rd_hlo_value rd_hlo_reorder(rd_hlo *hlo, rd_hlo_value value, rd_hlo_value order, int dim);

#endif
