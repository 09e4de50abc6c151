/* Combining updates into a tensor. */
#ifndef RD_IMPORT_STABLEHLO_UPDATE_H
#define RD_IMPORT_STABLEHLO_UPDATE_H

#include "import/stablehlo/arrays/arrays.h"
#include "import/stablehlo/walk/combiner.h"

/* Where updates go, as redist.index_update says it. */
typedef struct {
  rd_values indices;
  rd_integers dimensions, index_dimensions;
} rd_hlo_places;

/* Takes and gives a tensor for each of the combiner's values. The results have its types. */
void rd_hlo_update(rd_hlo *hlo, const rd_hlo_value *into, const rd_hlo_value *updates,
                   const rd_hlo_places *places, const rd_hlo_combiner *combiner,
                   rd_hlo_value *results);

/* The same for one tensor and updates that have the sizes of a box in bounds. */
rd_hlo_value rd_hlo_update_box(rd_hlo *hlo, rd_hlo_value into, rd_hlo_value updates,
                               rd_hlo_grid box, const rd_hlo_combiner *combiner);

#endif
