/* Names each `?` extent of a function after one of its size parameters. */
#ifndef RD_TRANSFORMS_SIZES_H
#define RD_TRANSFORMS_SIZES_H

#include "transforms/sizes/formulas.h"

typedef struct rd_size_claim rd_size_claim;

typedef struct {
  rd_ir *ir;
  rd_map classes; /* From a tensor to the classes of its extents. */
  rd_map claims;  /* From an op to the first of its rd_size_claim. */
  rd_formulas formulas;
} rd_sizes;

/* These give false after an error. Solving leaves the function as it is. */
bool rd_sizes_solve(rd_ir *ir, MlirOperation function, rd_sizes *sizes);
/* Lists the computed sizes, and replaces each tensor.dim by the size that it gives. The arguments'
 * layouts must then be written before the function is solved again. */
bool rd_sizes_apply(rd_sizes *sizes, MlirOperation function);
/* Each is a number, a REDIST_SIZE, or REDIST_DYNAMIC if only f_run could tell. */
const int64_t *rd_extents_of(rd_sizes *sizes, MlirValue tensor);
/* Whether a - b is a constant. */
bool rd_extents_differ_by(rd_sizes *sizes, int64_t a, int64_t b, int64_t *difference);

#endif
