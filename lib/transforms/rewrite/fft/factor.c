/* Real FFTs become complex ones, of the line itself or of its pairs. */
#include "transforms/rewrite/fft/factor.h"

#include <string.h>

#include "transforms/rewrite/fft/lines.h"

/* Whether the frequency is not its own mirror image. */
static MlirValue has_mirror(rd_fft *t, rd_builder *body) {
  MlirValue frequency = rd_build_loop_index(body, t->dim);
  MlirValue before = rd_build_binary(body, "arith.subi", frequency, rd_build_index(body, 1));
  return rd_build_compare(body, "ult", before, rd_build_index(body, (t->length - 1) / 2));
}

/* The inverse ignores the imaginary part of a frequency that is its own mirror image, even a NaN.
 */
static MlirValue scaled(rd_fft *t, rd_builder *body, MlirValue cell, MlirValue factor) {
  MlirValue real =
      rd_build_binary(body, "arith.mulf", rd_fft_part(t, body, "complex.re", cell), factor);
  MlirValue imaginary =
      rd_build_binary(body, "arith.mulf", rd_fft_part(t, body, "complex.im", cell), factor);
  if (t->inverse) {
    MlirValue zero = rd_build_float(body, t->real, 0);
    imaginary = rd_build_select(body, has_mirror(t, body), imaginary, zero);
  }
  return rd_fft_complex(t, body, real, imaginary);
}

/* Real lines of any length, as complex ones. */
static MlirValue from_real(rd_fft *t, MlirValue lines) {
  rd_builder body = rd_fft_start_line_map(t, lines, t->length, t->complex);
  lines = rd_fft_finish_map(
      &body, rd_fft_complex(t, &body, rd_fft_input(&body), rd_build_float(&body, t->real, 0)));
  body = rd_fft_start_line_map(t, rd_fft_lines(t, lines), t->length / 2 + 1, t->complex);
  return rd_fft_finish_map(&body, rd_fft_input(&body));
}

/* The half of the spectrum that is left out would add as much to the real part as its mirror image
 * does. So it stays zero, and each frequency that is not its own image counts twice. */
static MlirValue to_real(rd_fft *t, MlirValue half) {
  rd_builder body = rd_fft_start_line_map(t, half, t->length / 2 + 1, t->complex);
  MlirValue once = rd_build_float(&body, t->real, 1), twice = rd_build_float(&body, t->real, 2);
  MlirValue weight = rd_build_select(&body, has_mirror(t, &body), twice, once);
  half = rd_fft_finish_map(&body, scaled(t, &body, rd_fft_input(&body), weight));
  MlirValue lines = rd_fft_lines(t, rd_fft_extend(t, half, (t->length - 1) / 2, false));
  body = rd_fft_start_line_map(t, lines, t->length, t->real);
  return rd_fft_finish_map(&body, rd_fft_part(t, &body, "complex.re", rd_fft_input(&body)));
}

/* A real line of even length takes half the work as a complex one, of its pairs. One formula turns
 * either spectrum into the other: with a = s[k] and b = conj(s[length / 2 - k]), it is
 * (a + b) / 2 -+ i * root^k * (a - b) / 2. */
static MlirValue other_spectrum(rd_fft *t, MlirValue spectrum, int64_t extent) {
  rd_fft_roots r = rd_fft_make_roots(t, t->length);
  rd_access inputs[] = {rd_fft_line_access(t, spectrum, 0, 1, extent),
                        rd_fft_line_access(t, spectrum, t->length / 2, -1, extent)};
  rd_builder body = rd_fft_start_map(
      t, inputs, 2, rd_fft_shape_with(t, spectrum, 1, RD_INTEGERS(extent)), t->complex);
  MlirValue half = rd_build_float(&body, t->real, 0.5);
  MlirValue a = scaled(t, &body, rd_fft_input(&body), half);
  MlirValue b = rd_build_unary(&body, "complex.conj",
                               scaled(t, &body, mlirBlockGetArgument(body.block, 1), half));
  MlirValue odd = rd_build_binary(&body, "complex.sub", t->inverse ? a : b, t->inverse ? b : a);
  odd = rd_fft_times_power(&body, &r, odd, rd_build_loop_index(&body, t->dim));
  MlirValue real = rd_build_unary(&body, "arith.negf", rd_fft_part(t, &body, "complex.im", odd));
  odd = rd_fft_complex(t, &body, real, rd_fft_part(t, &body, "complex.re", odd));
  return rd_fft_finish_map(
      &body,
      rd_build_binary(&body, "complex.add", rd_build_binary(&body, "complex.add", a, b), odd));
}

static MlirValue from_pairs(rd_fft *t, MlirValue lines) {
  int64_t count = t->length / 2;
  rd_access inputs[] = {rd_fft_line_access(t, lines, 0, 2, count),
                        rd_fft_line_access(t, lines, 1, 2, count)};
  rd_builder body = rd_fft_start_map(
      t, inputs, 2, rd_fft_shape_with(t, lines, 1, RD_INTEGERS(count)), t->complex);
  MlirValue pairs = rd_fft_finish_map(
      &body, rd_fft_complex(t, &body, rd_fft_input(&body), mlirBlockGetArgument(body.block, 1)));
  return other_spectrum(t, rd_fft_extend(t, rd_fft_lines(t, pairs), 1, true), count + 1);
}

static MlirValue to_pairs(rd_fft *t, MlirValue half) {
  int64_t count = t->length / 2;
  MlirValue pairs = rd_fft_lines(t, other_spectrum(t, half, count));
  rd_integers shape = rd_fft_shape_with(t, pairs, 1, RD_INTEGERS(count, 2)), loops = {0};
  for (int d = 0; d < shape.count - 1; d++)
    RD_PUSH(t->at.ir->arena, &loops, d + (d > t->dim));
  rd_access input = rd_access_loops(t->at.ir, pairs, shape.count, loops);
  rd_builder body = rd_fft_start_map(t, &input, 1, shape, t->real);
  MlirValue member = rd_build_loop_index(&body, t->dim + 1);
  MlirValue is_first = rd_build_compare(&body, "eq", member, rd_build_index(&body, 0));
  MlirValue real = rd_fft_part(t, &body, "complex.re", rd_fft_input(&body));
  MlirValue cell = rd_build_select(&body, is_first, real,
                                   rd_fft_part(t, &body, "complex.im", rd_fft_input(&body)));
  return rd_fft_build(t, "redist.reshape", rd_fft_finish_map(&body, cell),
                      rd_fft_shape_with(t, pairs, 1, RD_INTEGERS(t->length)), (rd_attributes){0});
}

void rd_factor_fft(rd_ir *ir, MlirOperation fft, int64_t blocks, bool is_large) {
  const char *kind = rd_string_of(ir, rd_attribute(fft, "kind"));
  bool is_from_real = strcmp(kind, "real") == 0, is_to_real = strcmp(kind, "inverse_real") == 0;
  MlirValue value = rd_operand(fft, 0), result = rd_result(fft, 0);
  rd_fft t = {.at = rd_before(ir, fft),
              .dim = (int)rd_integer_of(rd_attribute(fft, "dimension"), 0),
              .blocks = blocks,
              .is_large = is_large,
              .inverse = is_to_real || strcmp(kind, "inverse") == 0,
              .complex = rd_element_type(mlirValueGetType(is_from_real ? result : value))};
  t.real = mlirComplexTypeGetElementType(t.complex);
  t.length = rd_fft_shape(&t, is_to_real ? result : value).items[t.dim];
  if (!rd_fft_can_factor(&t, t.length))
    return;
  if (!is_from_real && !is_to_real)
    value = rd_fft_lines(&t, value);
  else if (t.length % 2 == 0 && rd_fft_suits(&t, t.length / 2))
    value = (is_from_real ? from_pairs : to_pairs)(&t, value);
  else
    value = (is_from_real ? from_real : to_real)(&t, value);
  rd_replace(fft, RD_VALUES(value));
}
