/* A convolution, once its attributes have been read. */
#ifndef RD_IMPORT_STABLEHLO_CONVOLUTION_H
#define RD_IMPORT_STABLEHLO_CONVOLUTION_H

#include "import/stablehlo/reductions/window.h"

/* Places in the lists of rd_hlo_convolution_dims. */
enum { BATCH = 0, FEATURE = 1, KERNEL_INPUT = 0, KERNEL_OUTPUT = 1, SPATIAL = 2 };

typedef struct {
  rd_hlo_value input, kernel;
  rd_integers input_dims, kernel_dims, output_dims;
  rd_hlo_window window;
  int64_t groups;
  int grouped_role; /* The input's dimension that holds the groups: BATCH or FEATURE. */
  /* By role: how many outputs a window has, which is 1 unless the input was dilated, and which
   * places of the padded kernel are the real one's. */
  rd_integers phases, first_taps, tap_counts;
} rd_hlo_convolution;

/* One sum of products, whose result has these extents by role. Its phases must be set. */
rd_hlo_value rd_hlo_convolve(rd_hlo *hlo, const rd_hlo_convolution *conv, rd_integers extents,
                             MlirType element);
/* Sets them, and makes one such sum, or several if the input is dilated. */
rd_hlo_value rd_hlo_convolve_in_phases(rd_hlo *hlo, rd_hlo_convolution conv, rd_integers extents,
                                       MlirType element);

#endif
