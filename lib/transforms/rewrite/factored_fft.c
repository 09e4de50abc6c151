/* Cooley and Tukey's factoring. A line of length n = rows * columns is a matrix, so each of its two
 * FFTs leaves a dimension free to be split:
 *
 *   [n] -> [rows, columns] -> FFT -> twiddle and transpose -> [columns, rows] -> FFT -> [n]
 */
#include "transforms/rewrite/factored_fft.h"

#include <string.h>

#include "ir/generic.h"
#include "redist/notation.h"
#include "support/checked.h"

enum { MOST_ROWS = 1 << 16 };
static const double TURN = 6.283185307179586;

typedef struct {
  rd_builder at;
  int dim;
  int64_t length;
  bool inverse;
  MlirType complex, real;
} transform;

static rd_integers shape_of(const transform *t, MlirValue value) {
  return rd_shape(t->at.ir, mlirValueGetType(value));
}

/* The value's shape with `extents` in place of `count` dimensions, from the transformed one on. */
static rd_integers shape_with(const transform *t, MlirValue value, int count, rd_integers extents) {
  rd_integers old = shape_of(t, value), shape = {0};
  for (int d = 0; d < old.count; d++) {
    for (int i = 0; d == t->dim && i < extents.count; i++)
      RD_PUSH(t->at.ir->arena, &shape, extents.items[i]);
    if (d < t->dim || d >= t->dim + count)
      RD_PUSH(t->at.ir->arena, &shape, old.items[d]);
  }
  return shape;
}

/* Builds a generic that makes a new tensor, and gives a builder in its body. */
static rd_builder start_map(transform *t, const rd_access *inputs, int count, rd_integers shape,
                            MlirType element) {
  rd_access *accesses = RD_NEW(t->at.ir->arena, rd_access, count + 1);
  for (int i = 0; i < count; i++)
    accesses[i] = inputs[i];
  MlirValue empty =
      rd_build_value(&t->at, "tensor.empty", rd_tensor_type(shape, element), (rd_values){0});
  accesses[count] = rd_access_identity(t->at.ir, empty, shape.count);
  MlirOperation op = rd_build_generic(&t->at, &(rd_generic){shape.count, NULL, count, 1, accesses});
  return rd_at_end(t->at.ir, rd_body(op, 0), t->at.location);
}

/* For `extent` cells of each line, from `first` on. */
static rd_access line_access(transform *t, MlirValue value, int64_t first, int64_t step,
                             int64_t extent) {
  rd_ir *ir = t->at.ir;
  rd_integers shape = shape_of(t, value);
  rd_access access = rd_access_identity(ir, value, shape.count);
  if (step == 1 && extent == shape.items[t->dim])
    return access;
  rd_subscript *subscripts = RD_COPY(ir->arena, rd_subscript, access.subscripts, shape.count);
  int64_t strides[REDIST_MAX_DIMS] = {0};
  strides[t->dim] = step;
  subscripts[t->dim] = rd_inner_subscript(ir, shape.count, strides, first);
  access.subscripts = subscripts;
  return access;
}

/* A map over the first `extent` cells of each line. */
static rd_builder start_line_map(transform *t, MlirValue value, int64_t extent, MlirType element) {
  rd_access input = line_access(t, value, 0, 1, extent);
  return start_map(t, &input, 1, shape_with(t, value, 1, RD_INTEGERS(extent)), element);
}

static MlirValue input_cell(const rd_builder *body) {
  return mlirBlockGetArgument(body->block, 0);
}

static MlirValue finish_map(rd_builder *body, MlirValue cell) {
  rd_build_yield(body, RD_VALUES(cell));
  return rd_result(mlirBlockGetParentOperation(body->block), 0);
}

/* Cell i is i * `turns` round the unit circle, in the transform's direction. */
static MlirValue powers(transform *t, int64_t count, double turns) {
  MlirType f64 = mlirF64TypeGet(t->at.ir->context);
  rd_builder body = start_map(t, NULL, 0, RD_INTEGERS(count), t->complex);
  MlirValue i = rd_build_value(&body, "arith.index_cast", mlirIntegerTypeGet(t->at.ir->context, 64),
                               RD_VALUES(rd_build_loop_index(&body, 0)));
  i = rd_build_value(&body, "arith.sitofp", f64, RD_VALUES(i));
  double unit = (t->inverse ? TURN : -TURN) * turns;
  MlirValue angle = rd_build_binary(&body, "arith.mulf", i, rd_build_float(&body, f64, unit));
  MlirValue parts[2];
  for (int p = 0; p < 2; p++) {
    parts[p] = rd_build_unary(&body, p == 0 ? "math.cos" : "math.sin", angle);
    if (!mlirTypeIsAF64(t->real))
      parts[p] = rd_build_value(&body, "arith.truncf", t->real, RD_VALUES(parts[p]));
  }
  return finish_map(&body,
                    rd_build_value(&body, "complex.create", t->complex, (rd_values){parts, 2, 0}));
}

/* Any power is the product of two from short tables. */
typedef struct {
  int64_t step;
  MlirValue tables[2];
} roots;

static roots make_roots(transform *t, int64_t order) {
  roots r = {.step = 1};
  while (r.step * r.step < order)
    r.step *= 2;
  r.tables[0] = powers(t, rd_ceil_divide(order, r.step), (double)r.step / (double)order);
  r.tables[1] = powers(t, r.step, 1 / (double)order);
  return r;
}

static MlirValue times_power(rd_builder *body, const roots *r, MlirValue cell, MlirValue power) {
  for (int i = 0; i < 2; i++) {
    MlirValue place = rd_build_binary(body, i == 0 ? "arith.divui" : "arith.remui", power,
                                      rd_build_index(body, r->step));
    MlirValue factor = rd_build_value(body, "tensor.extract", mlirValueGetType(cell),
                                      RD_VALUES(r->tables[i], place));
    cell = rd_build_binary(body, "complex.mul", cell, factor);
  }
  return cell;
}

/* Multiplies each cell by the power row * column. */
static MlirValue twiddle_and_transpose(transform *t, MlirValue matrix) {
  rd_integers shape = shape_of(t, matrix), loops = {0};
  int64_t rows = shape.items[t->dim], columns = shape.items[t->dim + 1];
  roots r = make_roots(t, rows * columns);
  for (int d = 0; d < shape.count; d++)
    RD_PUSH(t->at.ir->arena, &loops, d + (d == t->dim) - (d == t->dim + 1));
  rd_access input = rd_access_loops(t->at.ir, matrix, shape.count, loops);
  rd_builder body =
      start_map(t, &input, 1, shape_with(t, matrix, 2, RD_INTEGERS(columns, rows)), t->complex);
  MlirValue row = rd_build_loop_index(&body, t->dim + 1);
  MlirValue power = rd_build_binary(&body, "arith.muli", row, rd_build_loop_index(&body, t->dim));
  return finish_map(&body, times_power(&body, &r, input_cell(&body), power));
}

static MlirValue build(transform *t, const char *name, MlirValue operand, rd_integers shape,
                       rd_attributes attributes) {
  return rd_result(
      rd_build(&t->at, (rd_op_spec){.name = name,
                                    .operands = RD_VALUES(operand),
                                    .results = RD_TYPES(rd_tensor_type(
                                        shape, rd_element_type(mlirValueGetType(operand)))),
                                    .attributes = attributes}),
      0);
}

static MlirValue transform_columns(transform *t, MlirValue matrix) {
  rd_ir *ir = t->at.ir;
  return build(t, "redist.fft", matrix, shape_of(t, matrix),
               RD_ATTRIBUTES({"kind", rd_string_attribute(ir, t->inverse ? "inverse" : "forward")},
                             {"dimension", rd_i64_attribute(ir, t->dim)}));
}

static MlirValue transform_lines(transform *t, MlirValue lines, int64_t rows) {
  int64_t columns = shape_of(t, lines).items[t->dim] / rows;
  MlirValue matrix = build(t, "redist.reshape", lines,
                           shape_with(t, lines, 1, RD_INTEGERS(rows, columns)), (rd_attributes){0});
  matrix = transform_columns(t, twiddle_and_transpose(t, transform_columns(t, matrix)));
  return build(t, "redist.reshape", matrix, shape_of(t, lines), (rd_attributes){0});
}

/* Adds cells to each line: zeros or, if periodic, its first ones. */
static MlirValue extend(transform *t, MlirValue lines, int64_t added, bool periodic) {
  rd_ir *ir = t->at.ir;
  rd_integers shape =
      shape_with(t, lines, 1, RD_INTEGERS(shape_of(t, lines).items[t->dim] + added));
  int64_t low[REDIST_MAX_DIMS] = {0}, high[REDIST_MAX_DIMS] = {0}, dim = t->dim;
  high[dim] = added;
  return build(
      t, "redist.extend", lines, shape,
      RD_ATTRIBUTES({"low", rd_integers_attribute(ir, (rd_integers){low, shape.count, 0})},
                    {"high", rd_integers_attribute(ir, (rd_integers){high, shape.count, 0})},
                    {"periodic", rd_integers_attribute(ir, (rd_integers){&dim, periodic, 0})}));
}

static MlirValue complex_of(transform *t, rd_builder *body, MlirValue real, MlirValue imaginary) {
  return rd_build_value(body, "complex.create", t->complex, RD_VALUES(real, imaginary));
}

static MlirValue part_of(transform *t, rd_builder *body, const char *part, MlirValue cell) {
  return rd_build_value(body, part, t->real, RD_VALUES(cell));
}

/* Whether the frequency is not its own mirror image. */
static MlirValue has_mirror(transform *t, rd_builder *body) {
  MlirValue frequency = rd_build_loop_index(body, t->dim);
  MlirValue before = rd_build_binary(body, "arith.subi", frequency, rd_build_index(body, 1));
  return rd_build_compare(body, "ult", before, rd_build_index(body, (t->length - 1) / 2));
}

/* The inverse ignores the imaginary part of a frequency that is its own mirror image, even a NaN.
 */
static MlirValue scaled(transform *t, rd_builder *body, MlirValue cell, MlirValue factor) {
  MlirValue real =
      rd_build_binary(body, "arith.mulf", part_of(t, body, "complex.re", cell), factor);
  MlirValue imaginary =
      rd_build_binary(body, "arith.mulf", part_of(t, body, "complex.im", cell), factor);
  if (t->inverse) {
    MlirValue zero = rd_build_float(body, t->real, 0);
    imaginary = rd_build_select(body, has_mirror(t, body), imaginary, zero);
  }
  return complex_of(t, body, real, imaginary);
}

/* Real lines of any length, as complex ones. */
static MlirValue from_real(transform *t, MlirValue lines, int64_t rows) {
  rd_builder body = start_line_map(t, lines, t->length, t->complex);
  lines =
      finish_map(&body, complex_of(t, &body, input_cell(&body), rd_build_float(&body, t->real, 0)));
  body = start_line_map(t, transform_lines(t, lines, rows), t->length / 2 + 1, t->complex);
  return finish_map(&body, input_cell(&body));
}

/* The half of the spectrum that is left out would add as much to the real part as its mirror image
 * does. So it stays zero, and each frequency that is not its own image counts twice. */
static MlirValue to_real(transform *t, MlirValue half, int64_t rows) {
  rd_builder body = start_line_map(t, half, t->length / 2 + 1, t->complex);
  MlirValue once = rd_build_float(&body, t->real, 1), twice = rd_build_float(&body, t->real, 2);
  MlirValue weight = rd_build_select(&body, has_mirror(t, &body), twice, once);
  half = finish_map(&body, scaled(t, &body, input_cell(&body), weight));
  MlirValue lines = transform_lines(t, extend(t, half, (t->length - 1) / 2, false), rows);
  body = start_line_map(t, lines, t->length, t->real);
  return finish_map(&body, part_of(t, &body, "complex.re", input_cell(&body)));
}

/* A real line of even length takes half the work as a complex one, of its pairs. One formula turns
 * either spectrum into the other: with a = s[k] and b = conj(s[length / 2 - k]), it is
 * (a + b) / 2 -+ i * root^k * (a - b) / 2. */
static MlirValue other_spectrum(transform *t, MlirValue spectrum, int64_t extent) {
  roots r = make_roots(t, t->length);
  rd_access inputs[] = {line_access(t, spectrum, 0, 1, extent),
                        line_access(t, spectrum, t->length / 2, -1, extent)};
  rd_builder body =
      start_map(t, inputs, 2, shape_with(t, spectrum, 1, RD_INTEGERS(extent)), t->complex);
  MlirValue half = rd_build_float(&body, t->real, 0.5);
  MlirValue a = scaled(t, &body, input_cell(&body), half);
  MlirValue b = rd_build_unary(&body, "complex.conj",
                               scaled(t, &body, mlirBlockGetArgument(body.block, 1), half));
  MlirValue odd = rd_build_binary(&body, "complex.sub", t->inverse ? a : b, t->inverse ? b : a);
  odd = times_power(&body, &r, odd, rd_build_loop_index(&body, t->dim));
  MlirValue real = rd_build_unary(&body, "arith.negf", part_of(t, &body, "complex.im", odd));
  odd = complex_of(t, &body, real, part_of(t, &body, "complex.re", odd));
  return finish_map(&body, rd_build_binary(&body, "complex.add",
                                           rd_build_binary(&body, "complex.add", a, b), odd));
}

static MlirValue from_pairs(transform *t, MlirValue lines, int64_t rows) {
  int64_t count = t->length / 2;
  rd_access inputs[] = {line_access(t, lines, 0, 2, count), line_access(t, lines, 1, 2, count)};
  rd_builder body =
      start_map(t, inputs, 2, shape_with(t, lines, 1, RD_INTEGERS(count)), t->complex);
  MlirValue pairs = finish_map(
      &body, complex_of(t, &body, input_cell(&body), mlirBlockGetArgument(body.block, 1)));
  return other_spectrum(t, extend(t, transform_lines(t, pairs, rows), 1, true), count + 1);
}

static MlirValue to_pairs(transform *t, MlirValue half, int64_t rows) {
  int64_t count = t->length / 2;
  MlirValue pairs = transform_lines(t, other_spectrum(t, half, count), rows);
  rd_integers shape = shape_with(t, pairs, 1, RD_INTEGERS(count, 2)), loops = {0};
  for (int d = 0; d < shape.count - 1; d++)
    RD_PUSH(t->at.ir->arena, &loops, d + (d > t->dim));
  rd_access input = rd_access_loops(t->at.ir, pairs, shape.count, loops);
  rd_builder body = start_map(t, &input, 1, shape, t->real);
  MlirValue member = rd_build_loop_index(&body, t->dim + 1);
  MlirValue is_first = rd_build_compare(&body, "eq", member, rd_build_index(&body, 0));
  MlirValue real = part_of(t, &body, "complex.re", input_cell(&body));
  MlirValue cell =
      rd_build_select(&body, is_first, real, part_of(t, &body, "complex.im", input_cell(&body)));
  return build(t, "redist.reshape", finish_map(&body, cell),
               shape_with(t, pairs, 1, RD_INTEGERS(t->length)), (rd_attributes){0});
}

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

bool rd_factor_fft(rd_ir *ir, MlirOperation fft, int64_t blocks) {
  const char *kind = rd_string_of(ir, rd_attribute(fft, "kind"));
  bool is_from_real = strcmp(kind, "real") == 0, is_to_real = strcmp(kind, "inverse_real") == 0;
  MlirValue value = rd_operand(fft, 0), result = rd_result(fft, 0);
  transform t = {.at = rd_before(ir, fft),
                 .dim = (int)rd_integer_of(rd_attribute(fft, "dimension"), 0),
                 .inverse = is_to_real || strcmp(kind, "inverse") == 0,
                 .complex = rd_element_type(mlirValueGetType(is_from_real ? result : value))};
  t.real = mlirComplexTypeGetElementType(t.complex);
  t.length = shape_of(&t, is_to_real ? result : value).items[t.dim];
  int64_t rows = choose_rows(t.length, blocks);
  int64_t rows_of_pairs = t.length % 2 == 0 ? choose_rows(t.length / 2, blocks) : 1;
  if (rows == 1)
    return false;
  if (!is_from_real && !is_to_real)
    value = transform_lines(&t, value, rows);
  else if (rows_of_pairs >= blocks)
    value = (is_from_real ? from_pairs : to_pairs)(&t, value, rows_of_pairs);
  else
    value = (is_from_real ? from_real : to_real)(&t, value, rows);
  rd_replace(fft, RD_VALUES(value));
  return true;
}
