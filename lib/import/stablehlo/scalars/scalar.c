/* Element types, constants and conversions. Where StableHLO leaves a conversion open, it is as in
 * XLA: integers wrap, and a float saturates when it becomes an integer, with NaN as 0. */
#include "import/stablehlo/scalars/scalar.h"

#include <math.h>

#include "import/stablehlo/scalars/float8.h"
#include "ir/generic.h"

rd_hlo_kind rd_hlo_kind_of(MlirType type) {
  if (mlirTypeIsAInteger(type)) {
    int width = rd_hlo_width(type);
    if (width == 0 || width > 64)
      return RD_HLO_OPAQUE;
    if (width == 1)
      return RD_HLO_BOOLEAN;
    return mlirIntegerTypeIsUnsigned(type) ? RD_HLO_UNSIGNED : RD_HLO_SIGNED;
  }
  if (mlirTypeIsAComplex(type)) {
    MlirType part = mlirComplexTypeGetElementType(type);
    return mlirTypeIsAF32(part) || mlirTypeIsAF64(part) ? RD_HLO_COMPLEX : RD_HLO_OPAQUE;
  }
  if (rd_hlo_is_float8(type))
    return RD_HLO_FLOAT8;
  return mlirTypeIsABF16(type) || mlirTypeIsAF16(type) || mlirTypeIsAF32(type) ||
                 mlirTypeIsAF64(type)
             ? RD_HLO_FLOAT
             : RD_HLO_OPAQUE;
}

bool rd_hlo_is_integer(MlirType type) {
  return rd_hlo_kind_of(type) == RD_HLO_SIGNED || rd_hlo_kind_of(type) == RD_HLO_UNSIGNED;
}

int rd_hlo_width(MlirType type) {
  return (int)(mlirTypeIsAInteger(type) ? mlirIntegerTypeGetWidth(type)
                                        : mlirFloatTypeGetWidth(type));
}

MlirType rd_hlo_integer_type(rd_hlo *hlo, int width) {
  return mlirIntegerTypeGet(hlo->ir->context, (unsigned)width);
}

MlirType rd_hlo_working_type(MlirType type) {
  return mlirTypeIsABF16(type) || mlirTypeIsAF16(type) || rd_hlo_is_float8(type)
             ? mlirF32TypeGet(mlirTypeGetContext(type))
             : type;
}

static rd_hlo_scalar build(rd_hlo *hlo, const char *name, MlirType type, rd_values operands) {
  return (rd_hlo_scalar){rd_build_value(&hlo->at, name, rd_hlo_signless(type), operands), type};
}

static rd_hlo_scalar integer_of_type(rd_hlo *hlo, MlirType type, int64_t integer) {
  return (rd_hlo_scalar){rd_build_integer(&hlo->at, rd_hlo_signless(type), integer), type};
}

rd_hlo_scalar rd_hlo_number(rd_hlo *hlo, MlirType type, double number) {
  if (mlirTypeIsAComplex(type))
    return rd_hlo_convert(hlo, rd_hlo_number(hlo, mlirComplexTypeGetElementType(type), number),
                          type);
  if (mlirTypeIsAFloat(type))
    return (rd_hlo_scalar){rd_build_float(&hlo->at, type, number), type};
  return integer_of_type(hlo, type, (int64_t)number);
}

rd_hlo_scalar rd_hlo_i64(rd_hlo *hlo, int64_t integer) {
  return integer_of_type(hlo, rd_hlo_integer_type(hlo, 64), integer);
}

rd_hlo_scalar rd_hlo_iteration(rd_hlo *hlo, int loop) {
  return build(hlo, "arith.index_cast", rd_hlo_integer_type(hlo, 64),
               RD_VALUES(rd_build_loop_index(&hlo->at, loop)));
}

MlirValue rd_hlo_index(rd_hlo *hlo, rd_hlo_scalar integer) {
  return rd_build_value(&hlo->at, "arith.index_cast", mlirIndexTypeGet(hlo->ir->context),
                        RD_VALUES(integer.value));
}

rd_hlo_scalar rd_hlo_clamp(rd_hlo *hlo, rd_hlo_scalar integer, int64_t most) {
  bool is_unsigned = rd_hlo_kind_of(integer.type) == RD_HLO_UNSIGNED;
  rd_hlo_scalar wide = rd_hlo_convert(hlo, integer, rd_hlo_integer_type(hlo, 64));
  return RD_HLO_EVALUATE(hlo, is_unsigned ? "arith.minui" : "minimum(maximum(a, 0), b)", wide,
                         rd_hlo_i64(hlo, most));
}

rd_hlo_scalar rd_hlo_bitcast(rd_hlo *hlo, rd_hlo_scalar scalar, MlirType type) {
  if (mlirTypeEqual(rd_hlo_signless(scalar.type), rd_hlo_signless(type)))
    return (rd_hlo_scalar){scalar.value, type};
  return build(hlo, "arith.bitcast", type, RD_VALUES(scalar.value));
}

static rd_hlo_scalar from_integer(rd_hlo *hlo, rd_hlo_scalar scalar, MlirType type) {
  bool is_signed = rd_hlo_kind_of(scalar.type) == RD_HLO_SIGNED;
  rd_values operand = RD_VALUES(scalar.value);
  if (mlirTypeIsAFloat(type))
    return build(hlo, is_signed ? "arith.sitofp" : "arith.uitofp", type, operand);
  if (rd_hlo_width(type) < rd_hlo_width(scalar.type))
    return build(hlo, "arith.trunci", type, operand);
  if (rd_hlo_width(type) > rd_hlo_width(scalar.type))
    return build(hlo, is_signed ? "arith.extsi" : "arith.extui", type, operand);
  return (rd_hlo_scalar){scalar.value, type};
}

static rd_hlo_scalar float_to_float(rd_hlo *hlo, rd_hlo_scalar scalar, MlirType type) {
  if (rd_hlo_width(type) == rd_hlo_width(scalar.type))
    scalar = rd_hlo_convert(hlo, scalar, rd_hlo_working_type(scalar.type));
  return build(hlo, rd_hlo_width(type) > rd_hlo_width(scalar.type) ? "arith.extf" : "arith.truncf",
               type, RD_VALUES(scalar.value));
}

static rd_hlo_scalar float_to_integer(rd_hlo *hlo, rd_hlo_scalar scalar, MlirType type) {
  bool is_signed = rd_hlo_kind_of(type) == RD_HLO_SIGNED;
  int digits = rd_hlo_width(type) - is_signed;
  scalar = rd_hlo_convert(hlo, scalar, rd_hlo_working_type(scalar.type));
  rd_hlo_scalar end = rd_hlo_number(hlo, scalar.type, ldexp(1, digits));
  rd_hlo_scalar in_range = RD_HLO_EVALUATE(
      hlo, is_signed ? "a < b ? (a < -b ? -b : a) : 0" : "a < b & a > 0 ? a : 0", scalar, end);
  rd_hlo_scalar truncated =
      build(hlo, is_signed ? "arith.fptosi" : "arith.fptoui", type, RD_VALUES(in_range.value));
  int64_t greatest = is_signed ? (int64_t)(((uint64_t)1 << digits) - 1) : -1;
  return RD_HLO_EVALUATE(hlo, "a >= b ? c : d", scalar, end, integer_of_type(hlo, type, greatest),
                         truncated);
}

static rd_hlo_scalar to_complex(rd_hlo *hlo, rd_hlo_scalar scalar, MlirType type) {
  MlirType part = mlirComplexTypeGetElementType(type);
  rd_hlo_scalar real = rd_hlo_convert(hlo, scalar, part);
  rd_hlo_scalar imaginary = mlirTypeIsAComplex(scalar.type)
                                ? rd_hlo_convert(hlo, RD_HLO_EVALUATE(hlo, "imag(a)", scalar), part)
                                : rd_hlo_number(hlo, part, 0);
  return build(hlo, "complex.create", type, RD_VALUES(real.value, imaginary.value));
}

rd_hlo_scalar rd_hlo_convert(rd_hlo *hlo, rd_hlo_scalar scalar, MlirType type) {
  if (mlirTypeEqual(scalar.type, type))
    return scalar;
  rd_hlo_kind from = rd_hlo_kind_of(scalar.type), to = rd_hlo_kind_of(type);
  if (from == RD_HLO_OPAQUE || to == RD_HLO_OPAQUE) {
    rd_hlo_require(hlo, false, "cannot convert %s to %s", rd_type_text(hlo->ir, scalar.type),
                   rd_type_text(hlo->ir, type));
    return (rd_hlo_scalar){scalar.value, type};
  }
  if (from == RD_HLO_FLOAT8)
    return rd_hlo_convert(hlo, rd_hlo_from_float8(hlo, scalar), type);
  if (to == RD_HLO_COMPLEX)
    return to_complex(hlo, scalar, type);
  if (from == RD_HLO_COMPLEX)
    return rd_hlo_convert(hlo, RD_HLO_EVALUATE(hlo, "real(a)", scalar), type);
  if (to == RD_HLO_BOOLEAN)
    return RD_HLO_EVALUATE(hlo, "a != 0", scalar);
  if (to == RD_HLO_FLOAT8)
    return rd_hlo_to_float8(hlo,
                            mlirTypeIsAF64(scalar.type)
                                ? scalar
                                : rd_hlo_convert(hlo, scalar, rd_hlo_working_type(type)),
                            type);
  if (from != RD_HLO_FLOAT)
    return from_integer(hlo, scalar, type);
  return to == RD_HLO_FLOAT ? float_to_float(hlo, scalar, type)
                            : float_to_integer(hlo, scalar, type);
}

rd_hlo_scalar rd_hlo_high_product(rd_hlo *hlo, rd_hlo_scalar a, rd_hlo_scalar b) {
  MlirType type = rd_hlo_signless(a.type);
  rd_op_spec spec = {.name = rd_hlo_kind_of(a.type) == RD_HLO_SIGNED ? "arith.mulsi_extended"
                                                                     : "arith.mului_extended",
                     .operands = RD_VALUES(a.value, b.value),
                     .results = RD_TYPES(type, type)};
  return (rd_hlo_scalar){rd_result(rd_build(&hlo->at, spec), 1), a.type};
}
