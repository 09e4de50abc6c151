/* Integer results that MLIR leaves open, and for which LLVM would trap or give poison. */
#include <math.h>

#include "lower/scalars/rules.h"

int rd_integer_width(MlirType type) {
  return mlirTypeIsAIndex(type) ? 64 : (int)mlirIntegerTypeGetWidth(type);
}

static bool is_signed(MlirOperation op) {
  MlirStringRef name = mlirIdentifierStr(mlirOperationGetName(op));
  return name.data[name.length - 2] == 's';
}

static MlirValue build_like(rd_builder *builder, MlirValue like, int64_t value) {
  return rd_build_integer(builder, mlirValueGetType(like), value);
}

static MlirValue build_is(rd_builder *builder, MlirValue value, int64_t constant) {
  return rd_build_compare(builder, "eq", value, build_like(builder, value, constant));
}

static bool has_safe_divisor(MlirOperation op) {
  int64_t divisor;
  return rd_constant_integer(rd_operand(op, 1), &divisor) && divisor != 0 && divisor != -1;
}

/* The op, with 1 in place of a divisor that could trap. */
static MlirValue build_safe_division(rd_builder *builder, MlirOperation op) {
  MlirValue divisor = rd_operand(op, 1), traps = build_is(builder, divisor, 0);
  if (is_signed(op))
    traps = rd_build_binary(builder, "arith.ori", traps, build_is(builder, divisor, -1));
  divisor = rd_build_select(builder, traps, build_like(builder, divisor, 1), divisor);
  return rd_build_binary(builder, rd_op_name(builder->ir, op), rd_operand(op, 0), divisor);
}

MlirValue rd_total_quotient(rd_target *target, rd_builder *builder, MlirOperation op) {
  (void)target;
  if (has_safe_divisor(op))
    return (MlirValue){NULL};
  MlirValue a = rd_operand(op, 0), b = rd_operand(op, 1), value = build_safe_division(builder, op);
  if (is_signed(op)) {
    MlirValue negated = rd_build_binary(builder, "arith.subi", build_like(builder, a, 0), a);
    value = rd_build_select(builder, build_is(builder, b, -1), negated, value);
  }
  MlirValue by_zero = build_is(builder, b, 0);
  return rd_build_select(builder, by_zero, build_like(builder, a, -1), value);
}

MlirValue rd_total_remainder(rd_target *target, rd_builder *builder, MlirOperation op) {
  (void)target;
  if (has_safe_divisor(op))
    return (MlirValue){NULL};
  MlirValue value = build_safe_division(builder, op);
  return rd_build_select(builder, build_is(builder, rd_operand(op, 1), 0), rd_operand(op, 0),
                         value);
}

MlirValue rd_total_shift(rd_target *target, rd_builder *builder, MlirOperation op) {
  MlirValue a = rd_operand(op, 0), b = rd_operand(op, 1);
  int64_t width = rd_integer_width(mlirValueGetType(a)), amount;
  if (rd_constant_integer(b, &amount) && amount >= 0 && amount < width)
    return (MlirValue){NULL};
  MlirValue most = build_like(builder, b, width - 1);
  MlirValue value = rd_build_binary(builder, rd_op_name(target->ir, op), a,
                                    rd_build_binary(builder, "arith.minui", b, most));
  if (is_signed(op))
    return value;
  MlirValue within = rd_build_compare(builder, "ule", b, most);
  return rd_build_select(builder, within, value, build_like(builder, a, 0));
}

/* The bounds are powers of two, which every float of 32 bits or more has exactly. */
MlirValue rd_saturated_integer(rd_target *target, rd_builder *builder, MlirOperation op) {
  MlirValue a = rd_operand(op, 0);
  MlirType type = mlirValueGetType(rd_result(op, 0)), real = mlirValueGetType(a);
  if (mlirFloatTypeGetWidth(real) < 32) {
    real = mlirF32TypeGet(target->ir->context);
    a = rd_build_value(builder, "arith.extf", real, RD_VALUES(a));
  }
  int digits = rd_integer_width(type) - is_signed(op);
  int64_t most = digits == 64 ? -1 : (int64_t)(((uint64_t)1 << digits) - 1);
  MlirValue zero = rd_build_float(builder, real, 0);
  MlirValue low = is_signed(op) ? rd_build_float(builder, real, -ldexp(1, digits)) : zero;
  MlirValue above =
      rd_build_compare(builder, "oge", a, rd_build_float(builder, real, ldexp(1, digits)));
  MlirValue inside = rd_build_select(builder, rd_build_compare(builder, "olt", a, low), low, a);
  MlirValue is_nan = rd_build_compare(builder, "uno", a, a);
  inside =
      rd_build_select(builder, rd_build_binary(builder, "arith.ori", above, is_nan), zero, inside);
  MlirValue value = rd_build_value(builder, rd_op_name(target->ir, op), type, RD_VALUES(inside));
  return rd_build_select(builder, above, rd_build_integer(builder, type, most), value);
}
