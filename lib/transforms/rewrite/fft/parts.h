/* What an FFT is rewritten into: maps over lines, and powers of a root of unity. */
#ifndef RD_TRANSFORMS_REWRITE_FFT_PARTS_H
#define RD_TRANSFORMS_REWRITE_FFT_PARTS_H

#include "ir/generic.h"

/* The FFT that is being replaced. */
typedef struct {
  rd_builder at;
  int dim;
  int64_t length, blocks; /* Into how many blocks the line is split. */
  bool is_large;          /* Too large to gather. */
  bool inverse;
  MlirType complex, real;
} rd_fft;

/* Any power is the product of two from short tables. */
typedef struct {
  int64_t step;
  MlirValue tables[2];
} rd_fft_roots;

rd_integers rd_fft_shape(const rd_fft *t, MlirValue value);
/* The value's shape with `extents` in place of `count` dimensions, from the transformed one on. */
rd_integers rd_fft_shape_with(const rd_fft *t, MlirValue value, int count, rd_integers extents);
/* Builds a generic that makes a new tensor, and gives a builder in its body. */
rd_builder rd_fft_start_map(rd_fft *t, const rd_access *inputs, int count, rd_integers shape,
                            MlirType element);
/* For `extent` cells of each line, from `first` on. */
rd_access rd_fft_line_access(rd_fft *t, MlirValue value, int64_t first, int64_t step,
                             int64_t extent);
/* A map over the first `extent` cells of each line. */
rd_builder rd_fft_start_line_map(rd_fft *t, MlirValue value, int64_t extent, MlirType element);
MlirValue rd_fft_input(const rd_builder *body);
MlirValue rd_fft_finish_map(rd_builder *body, MlirValue cell);
MlirValue rd_fft_build(rd_fft *t, const char *name, MlirValue operand, rd_integers shape,
                       rd_attributes attributes);
/* Adds cells to each line: zeros or, if periodic, its first ones. */
MlirValue rd_fft_extend(rd_fft *t, MlirValue lines, int64_t added, bool periodic);
MlirValue rd_fft_complex(rd_fft *t, rd_builder *body, MlirValue real, MlirValue imaginary);
MlirValue rd_fft_part(rd_fft *t, rd_builder *body, const char *part, MlirValue cell);
rd_fft_roots rd_fft_make_roots(rd_fft *t, int64_t order);
MlirValue rd_fft_times_power(rd_builder *body, const rd_fft_roots *r, MlirValue cell,
                             MlirValue power);

#endif
