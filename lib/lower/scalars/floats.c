/* Ops on floats that stock passes lack, or expand without regard to the sign of zero. These are the
 * formulas of kernels/scalar.h, and vectorise as they do. */
#include <math.h>

#include "lower/scalars/rules.h"

static MlirType bits_type(rd_builder *builder, MlirType real) {
  return mlirIntegerTypeGet(builder->ir->context, mlirFloatTypeGetWidth(real));
}

static MlirValue build_bitcast(rd_builder *builder, MlirValue value, MlirType type) {
  return mlirTypeEqual(mlirValueGetType(value), type)
             ? value
             : rd_build_value(builder, "arith.bitcast", type, RD_VALUES(value));
}

/* Where the two are equal or unordered, the choices differ, and their bits are combined. */
static MlirValue build_minimum(rd_builder *builder, MlirValue a, MlirValue b) {
  MlirType real = mlirValueGetType(a), bits = bits_type(builder, real);
  MlirValue first = rd_build_select(builder, rd_build_compare(builder, "olt", a, b), a, b);
  MlirValue second = rd_build_select(builder, rd_build_compare(builder, "olt", b, a), b, a);
  first = build_bitcast(builder, first, bits);
  second = build_bitcast(builder, second, bits);
  return build_bitcast(builder, rd_build_binary(builder, "arith.ori", first, second), real);
}

static MlirValue build_maximum(rd_builder *builder, MlirValue a, MlirValue b) {
  a = rd_build_unary(builder, "arith.negf", a);
  b = rd_build_unary(builder, "arith.negf", b);
  return rd_build_unary(builder, "arith.negf", build_minimum(builder, a, b));
}

MlirValue rd_exact_extreme(rd_target *target, rd_builder *builder, MlirOperation op) {
  (void)target;
  MlirValue a = rd_operand(op, 0), b = rd_operand(op, 1);
  if (rd_op_is(op, "arith.minimumf"))
    return build_minimum(builder, a, b);
  if (rd_op_is(op, "arith.maximumf"))
    return build_maximum(builder, a, b);
  MlirValue better = rd_build_compare(builder, rd_op_is(op, "arith.minnumf") ? "olt" : "ogt", b, a);
  MlirValue is_nan = rd_build_compare(builder, "uno", a, a);
  return rd_build_select(builder, rd_build_binary(builder, "arith.ori", better, is_nan), b, a);
}

MlirValue rd_exact_clamp(rd_target *target, rd_builder *builder, MlirOperation op) {
  (void)target;
  return build_maximum(builder, build_minimum(builder, rd_operand(op, 0), rd_operand(op, 2)),
                       rd_operand(op, 1));
}

MlirValue rd_float_class(rd_target *target, rd_builder *builder, MlirOperation op) {
  (void)target;
  MlirType real = mlirValueGetType(rd_operand(op, 0));
  MlirValue size = rd_build_unary(builder, "math.absf", rd_operand(op, 0));
  MlirValue infinity = rd_build_float(builder, real, INFINITY);
  if (rd_op_is(op, "math.isinf"))
    return rd_build_compare(builder, "oeq", size, infinity);
  double least = mlirTypeIsAF64(real) ? 0x1p-1022 : mlirTypeIsAF16(real) ? 0x1p-14 : 0x1p-126;
  MlirValue finite = rd_build_compare(builder, "olt", size, infinity);
  MlirValue large = rd_build_compare(builder, "oge", size, rd_build_float(builder, real, least));
  return rd_build_binary(builder, "arith.andi", finite, large);
}

static int width_of(MlirType type) {
  if (mlirTypeIsAComplex(type))
    return 2 * width_of(mlirComplexTypeGetElementType(type));
  return mlirTypeIsAFloat(type) ? (int)mlirFloatTypeGetWidth(type) : rd_integer_width(type);
}

/* The real part is the lower half. */
static MlirValue build_bits(rd_builder *builder, MlirValue value, MlirType bits) {
  if (!mlirTypeIsAComplex(mlirValueGetType(value)))
    return build_bitcast(builder, value, bits);
  MlirType part = mlirComplexTypeGetElementType(mlirValueGetType(value));
  MlirType half = mlirIntegerTypeGet(builder->ir->context, (unsigned)width_of(part));
  MlirValue halves[2];
  for (int i = 0; i < 2; i++) {
    halves[i] = rd_build_value(builder, i ? "complex.im" : "complex.re", part, RD_VALUES(value));
    halves[i] = rd_build_value(builder, "arith.extui", bits,
                               RD_VALUES(build_bitcast(builder, halves[i], half)));
  }
  MlirValue upper = rd_build_binary(builder, "arith.shli", halves[1],
                                    rd_build_integer(builder, bits, width_of(part)));
  return rd_build_binary(builder, "arith.ori", halves[0], upper);
}

MlirValue rd_complex_bits(rd_target *target, rd_builder *builder, MlirOperation op) {
  MlirContext context = target->ir->context;
  MlirType type = mlirValueGetType(rd_result(op, 0));
  MlirType bits = mlirIntegerTypeGet(context, (unsigned)width_of(type));
  MlirValue value = build_bits(builder, rd_operand(op, 0), bits);
  if (!mlirTypeIsAComplex(type))
    return build_bitcast(builder, value, type);
  MlirType part = mlirComplexTypeGetElementType(type);
  MlirType half = mlirIntegerTypeGet(context, (unsigned)width_of(part));
  MlirValue halves[] = {value, rd_build_binary(builder, "arith.shrui", value,
                                               rd_build_integer(builder, bits, width_of(part)))};
  for (int i = 0; i < 2; i++)
    halves[i] = build_bitcast(
        builder, rd_build_value(builder, "arith.trunci", half, RD_VALUES(halves[i])), part);
  return rd_build_value(builder, "complex.create", type, RD_VALUES(halves[0], halves[1]));
}
