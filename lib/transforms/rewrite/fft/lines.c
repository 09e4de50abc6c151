/* Cooley and Tukey's factoring. A line of length n = rows * columns is a matrix, so each of its two
 * FFTs leaves a dimension free to be split:
 *
 *   [n] -> [rows, columns] -> FFT -> twiddle and transpose -> [columns, rows] -> FFT -> [n]
 *
 * A length with no such factors takes Bluestein's way round. Since jk = (j^2 + k^2 - (k - j)^2) /
 * 2, the FFT is a convolution with a chirp, and that may be padded to a length that has them. */
#include "transforms/rewrite/fft/lines.h"

#include <math.h>

#include "support/checked.h"

enum { MOST_ROWS = 1 << 16 };
/* The square of an index must fit 64 bits. */
static const int64_t longest_chirp = (int64_t)1 << 31;

/* Of the factors up to the square root: one that leaves every block some rows, then one that lets
 * both dimensions be split evenly, then the largest. 1 if the length is prime. */
static int64_t choose_rows(int64_t length, int64_t blocks) {
  int64_t best = 1, best_evenness = 0;
  for (int64_t rows = 2; rows * rows <= length && rows <= MOST_ROWS; rows++) {
    if (length % rows != 0)
      continue;
    int64_t evenness = rd_gcd(rows, blocks) * rd_gcd(length / rows, blocks);
    if (best < blocks || evenness >= best_evenness) {
      best = rows;
      best_evenness = evenness;
    }
  }
  return best;
}

/* Multiplies each cell by the power row * column. */
static MlirValue twiddle_and_transpose(rd_fft *t, MlirValue matrix) {
  rd_integers shape = rd_fft_shape(t, matrix), loops = {0};
  int64_t rows = shape.items[t->dim], columns = shape.items[t->dim + 1];
  rd_fft_roots r = rd_fft_make_roots(t, rows * columns);
  for (int d = 0; d < shape.count; d++)
    RD_PUSH(t->at.ir->arena, &loops, d + (d == t->dim) - (d == t->dim + 1));
  rd_access input = rd_access_loops(t->at.ir, matrix, shape.count, loops);
  rd_builder body = rd_fft_start_map(
      t, &input, 1, rd_fft_shape_with(t, matrix, 2, RD_INTEGERS(columns, rows)), t->complex);
  MlirValue row = rd_build_loop_index(&body, t->dim + 1);
  MlirValue power = rd_build_binary(&body, "arith.muli", row, rd_build_loop_index(&body, t->dim));
  return rd_fft_finish_map(&body, rd_fft_times_power(&body, &r, rd_fft_input(&body), power));
}

static MlirValue transform_columns(rd_fft *t, MlirValue matrix) {
  rd_ir *ir = t->at.ir;
  return rd_fft_build(
      t, "redist.fft", matrix, rd_fft_shape(t, matrix),
      RD_ATTRIBUTES({"kind", rd_string_attribute(ir, t->inverse ? "inverse" : "forward")},
                    {"dimension", rd_i64_attribute(ir, t->dim)}));
}

/* From [rows, columns] to [columns, rows], both in the order of the line. */
static MlirValue transform_matrix(rd_fft *t, MlirValue matrix) {
  return transform_columns(t, twiddle_and_transpose(t, transform_columns(t, matrix)));
}

static MlirValue reshaped(rd_fft *t, MlirValue value, int count, rd_integers extents) {
  return rd_fft_build(t, "redist.reshape", value, rd_fft_shape_with(t, value, count, extents),
                      (rd_attributes){0});
}

/* The chirp's cell k is the power k^2 of a root of twice the length's order. */
static MlirValue times_chirp(rd_builder *body, const rd_fft_roots *r, int64_t length,
                             MlirValue cell, MlirValue k) {
  MlirValue square = rd_build_binary(body, "arith.muli", k, k);
  return rd_fft_times_power(
      body, r, cell,
      rd_build_binary(body, "arith.remui", square, rd_build_index(body, 2 * length)));
}

static MlirValue real_number(rd_fft *t, rd_builder *body, double number) {
  MlirValue real = rd_build_float(body, t->real, number);
  return rd_fft_complex(t, body, real, rd_build_float(body, t->real, 0));
}

/* The first `length` cells of each line, times the chirp and a number. */
static MlirValue chirped(rd_fft *t, const rd_fft_roots *r, MlirValue lines, int64_t length,
                         double factor) {
  rd_builder body = rd_fft_start_line_map(t, lines, length, t->complex);
  MlirValue cell =
      times_chirp(&body, r, length, rd_fft_input(&body), rd_build_loop_index(&body, t->dim));
  return rd_fft_finish_map(&body, factor == 1 ? cell
                                              : rd_build_binary(&body, "complex.mul", cell,
                                                                real_number(t, &body, factor)));
}

/* The spectrum of the chirp's conjugate, which is wrapped round a matrix in both directions. */
static MlirValue filter_spectrum(rd_fft *t, const rd_fft_roots *r, int64_t length,
                                 rd_integers shape, double factor) {
  rd_builder body = rd_fft_start_map(t, NULL, 0, shape, t->complex);
  MlirValue row = rd_build_loop_index(&body, 0);
  MlirValue k = rd_build_binary(&body, "arith.muli", row, rd_build_index(&body, shape.items[1]));
  k = rd_build_binary(&body, "arith.addi", k, rd_build_loop_index(&body, 1));
  MlirValue from_end = rd_build_binary(&body, "arith.subi",
                                       rd_build_index(&body, shape.items[0] * shape.items[1]), k);
  k = rd_build_binary(&body, "arith.minui", k, from_end);
  MlirValue cell = times_chirp(&body, r, length, real_number(t, &body, factor), k);
  rd_fft alone = *t;
  alone.dim = 0;
  alone.inverse = false;
  return transform_matrix(&alone,
                          rd_fft_finish_map(&body, rd_build_unary(&body, "complex.conj", cell)));
}

/* The least multiple of `blocks` from `least` on that FFTW is quick at. */
static int64_t smooth_extent(int64_t least, int64_t blocks) {
  int64_t best = INT64_MAX;
  for (int64_t odd = 1; odd <= 9; odd += 2) {
    int64_t extent = blocks * odd;
    while (extent < least)
      extent *= 2;
    best = rd_min(best, extent);
  }
  return best;
}

static MlirValue by_convolution(rd_fft *t, MlirValue lines, int64_t length) {
  rd_ir *ir = t->at.ir;
  int64_t rows = smooth_extent((int64_t)sqrt(2 * (double)length), t->blocks);
  int64_t columns = smooth_extent(rd_ceil_divide(2 * length - 1, rows), t->blocks);
  rd_fft_roots r = rd_fft_make_roots(t, 2 * length);
  /* With the filter's spectrum at about 1, no value grows beyond those of the result. */
  double gain = (double)rows;
  MlirValue filter = filter_spectrum(t, &r, length, RD_INTEGERS(rows, columns), 1 / gain);
  MlirValue padded =
      rd_fft_extend(t, chirped(t, &r, lines, length, 1), rows * columns - length, false);
  rd_fft stage = *t;
  stage.inverse = false;
  MlirValue spectrum = transform_matrix(&stage, reshaped(t, padded, 1, RD_INTEGERS(rows, columns)));
  rd_integers shape = rd_fft_shape(t, spectrum);
  rd_access inputs[] = {rd_access_identity(ir, spectrum, shape.count),
                        rd_access_loops(ir, filter, shape.count, RD_INTEGERS(t->dim, t->dim + 1))};
  rd_builder body = rd_fft_start_map(t, inputs, 2, shape, t->complex);
  spectrum = rd_fft_finish_map(&body, rd_build_binary(&body, "complex.mul", rd_fft_input(&body),
                                                      mlirBlockGetArgument(body.block, 1)));
  stage.inverse = true;
  lines = reshaped(t, transform_matrix(&stage, spectrum), 2, RD_INTEGERS(rows * columns));
  return chirped(t, &r, lines, length, t->inverse ? gain / (double)length : gain);
}

static bool may_convolve(const rd_fft *t, int64_t length) {
  return t->is_large && length <= longest_chirp;
}

bool rd_fft_suits(const rd_fft *t, int64_t length) {
  return choose_rows(length, t->blocks) >= t->blocks || may_convolve(t, length);
}

bool rd_fft_can_factor(const rd_fft *t, int64_t length) {
  return choose_rows(length, t->blocks) > 1 || may_convolve(t, length);
}

MlirValue rd_fft_lines(rd_fft *t, MlirValue lines) {
  int64_t length = rd_fft_shape(t, lines).items[t->dim], rows = choose_rows(length, t->blocks);
  if (rows < t->blocks && may_convolve(t, length))
    return by_convolution(t, lines, length);
  MlirValue matrix = reshaped(t, lines, 1, RD_INTEGERS(rows, length / rows));
  return reshaped(t, transform_matrix(t, matrix), 2, RD_INTEGERS(length));
}
