/* The sliding windows of convolutions and pooling. */
#ifndef RD_IMPORT_STABLEHLO_WINDOW_H
#define RD_IMPORT_STABLEHLO_WINDOW_H

#include "import/stablehlo/arrays/arrays.h"
#include "import/stablehlo/base/nest.h"

/* Each list has an item for every dimension of the operand. */
typedef struct {
  rd_integers sizes, strides, dilations;
  rd_hlo_padding padding;
} rd_hlo_window;

/* Reads the attributes of a window that has these sizes along the dimensions `dims`, and one cell
 * along the others. */
rd_hlo_window rd_hlo_read_window(rd_hlo *hlo, int rank, rd_integers dims, rd_integers sizes,
                                 const char *base_dilations, const char *window_dilations);
/* How many windows fit along each dimension of the operand, once that is padded. */
rd_integers rd_hlo_window_counts(rd_hlo *hlo, const rd_hlo_window *window, rd_integers padded);
/* Makes a dimension of the last value read follow a window's number and a place in it. */
void rd_hlo_slide(rd_hlo_nest *nest, const rd_hlo_window *window, int window_dim, int dim,
                  int number_loop, int place_loop);

/* A window of stride 1 over an input with L - 1 gaps between its cells meets mostly gaps. Any L
 * outputs in a row, its phases, read the same few cells, so this makes it a window over the input
 * without gaps that has L outputs:
 *
 *   out[j*L + r] = sum over t of in[j + t] * kernel[t*L + (L-1-r) - first]
 *
 * where `in` has the new padding. Returns `first`. */
int64_t rd_hlo_undilate(rd_hlo_window *window, int dim, int64_t inputs, int64_t outputs);
/* Merges each dimension j with its phases r, and drops any outputs beyond `shape`. */
rd_hlo_value rd_hlo_join_phases(rd_hlo *hlo, rd_hlo_value value, rd_integers shape,
                                rd_integers phases);

#endif
