/* Index tensors that are arithmetic progressions, as JAX writes them for `u.at[1:-1:2]`. */
#ifndef RD_IMPORT_STABLEHLO_RAMPS_H
#define RD_IMPORT_STABLEHLO_RAMPS_H

#include "import/stablehlo/base/value.h"

/* start + step * the coordinate along `dim`; for a constant, `step` is 0. */
typedef struct {
  int64_t start, step;
  int dim;
} rd_hlo_ramp;

/* Whether the cells of a source value that has been lowered are a ramp, at one `place` of dimension
 * `fixed`, which may be past its last. The ramp's values are right where the type can hold them. */
bool rd_hlo_find_ramp(rd_hlo *hlo, MlirValue source, int fixed, int64_t place, rd_hlo_ramp *ramp);

#endif
