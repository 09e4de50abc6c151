/* Each part is a new op of the core form, before the FFT. */
#include "transforms/rewrite/fft/parts.h"

#include "redist/layout.h"
#include "support/checked.h"

static const double TURN = 6.283185307179586;

rd_integers rd_fft_shape(const rd_fft *t, MlirValue value) {
  return rd_shape(t->at.ir, mlirValueGetType(value));
}

rd_integers rd_fft_shape_with(const rd_fft *t, MlirValue value, int count, rd_integers extents) {
  rd_integers old = rd_fft_shape(t, value), shape = {0};
  for (int d = 0; d < old.count; d++) {
    for (int i = 0; d == t->dim && i < extents.count; i++)
      RD_PUSH(t->at.ir->arena, &shape, extents.items[i]);
    if (d < t->dim || d >= t->dim + count)
      RD_PUSH(t->at.ir->arena, &shape, old.items[d]);
  }
  return shape;
}

rd_builder rd_fft_start_map(rd_fft *t, const rd_access *inputs, int count, rd_integers shape,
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

rd_access rd_fft_line_access(rd_fft *t, MlirValue value, int64_t first, int64_t step,
                             int64_t extent) {
  rd_ir *ir = t->at.ir;
  rd_integers shape = rd_fft_shape(t, value);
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

rd_builder rd_fft_start_line_map(rd_fft *t, MlirValue value, int64_t extent, MlirType element) {
  rd_access input = rd_fft_line_access(t, value, 0, 1, extent);
  return rd_fft_start_map(t, &input, 1, rd_fft_shape_with(t, value, 1, RD_INTEGERS(extent)),
                          element);
}

MlirValue rd_fft_input(const rd_builder *body) {
  return mlirBlockGetArgument(body->block, 0);
}

MlirValue rd_fft_finish_map(rd_builder *body, MlirValue cell) {
  rd_build_yield(body, RD_VALUES(cell));
  return rd_result(mlirBlockGetParentOperation(body->block), 0);
}

MlirValue rd_fft_build(rd_fft *t, const char *name, MlirValue operand, rd_integers shape,
                       rd_attributes attributes) {
  return rd_result(
      rd_build(&t->at, (rd_op_spec){.name = name,
                                    .operands = RD_VALUES(operand),
                                    .results = RD_TYPES(rd_tensor_type(
                                        shape, rd_element_type(mlirValueGetType(operand)))),
                                    .attributes = attributes}),
      0);
}

MlirValue rd_fft_extend(rd_fft *t, MlirValue lines, int64_t added, bool periodic) {
  rd_ir *ir = t->at.ir;
  rd_integers shape =
      rd_fft_shape_with(t, lines, 1, RD_INTEGERS(rd_fft_shape(t, lines).items[t->dim] + added));
  int64_t low[REDIST_MAX_DIMS] = {0}, high[REDIST_MAX_DIMS] = {0}, dim = t->dim;
  high[dim] = added;
  return rd_fft_build(
      t, "redist.extend", lines, shape,
      RD_ATTRIBUTES({"low", rd_integers_attribute(ir, (rd_integers){low, shape.count, 0})},
                    {"high", rd_integers_attribute(ir, (rd_integers){high, shape.count, 0})},
                    {"periodic", rd_integers_attribute(ir, (rd_integers){&dim, periodic, 0})}));
}

MlirValue rd_fft_complex(rd_fft *t, rd_builder *body, MlirValue real, MlirValue imaginary) {
  return rd_build_value(body, "complex.create", t->complex, RD_VALUES(real, imaginary));
}

MlirValue rd_fft_part(rd_fft *t, rd_builder *body, const char *part, MlirValue cell) {
  return rd_build_value(body, part, t->real, RD_VALUES(cell));
}

/* Cell i is i * `turns` round the unit circle, in the transform's direction. */
static MlirValue powers(rd_fft *t, int64_t count, double turns) {
  MlirType f64 = mlirF64TypeGet(t->at.ir->context);
  rd_builder body = rd_fft_start_map(t, NULL, 0, RD_INTEGERS(count), t->complex);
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
  return rd_fft_finish_map(
      &body, rd_build_value(&body, "complex.create", t->complex, (rd_values){parts, 2, 0}));
}

rd_fft_roots rd_fft_make_roots(rd_fft *t, int64_t order) {
  rd_fft_roots r = {.step = 1};
  while (r.step * r.step < order)
    r.step *= 2;
  r.tables[0] = powers(t, rd_ceil_divide(order, r.step), (double)r.step / (double)order);
  r.tables[1] = powers(t, r.step, 1 / (double)order);
  return r;
}

MlirValue rd_fft_times_power(rd_builder *body, const rd_fft_roots *r, MlirValue cell,
                             MlirValue power) {
  for (int i = 0; i < 2; i++) {
    MlirValue place = rd_build_binary(body, i == 0 ? "arith.divui" : "arith.remui", power,
                                      rd_build_index(body, r->step));
    MlirValue factor = rd_build_value(body, "tensor.extract", mlirValueGetType(cell),
                                      RD_VALUES(r->tables[i], place));
    cell = rd_build_binary(body, "complex.mul", cell, factor);
  }
  return cell;
}
