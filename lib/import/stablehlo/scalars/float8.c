/* The floats of 8 bits or fewer, as numbers for formulas/float8.formulas. */
#include "import/stablehlo/scalars/float8.h"

#include <math.h>

#include "import/stablehlo/scalars/scalar.h"

typedef struct {
  bool (*is)(MlirType);
  int mantissa, bias;
  int too_large; /* The code for a number above the greatest. If it is 0x80, there is no -0. */
  double its_value;
} format;

static const format formats[] = {
    {mlirTypeIsAFloat8E5M2, 2, 15, 0x7C, INFINITY},   {mlirTypeIsAFloat8E4M3, 3, 7, 0x78, INFINITY},
    {mlirTypeIsAFloat8E3M4, 4, 3, 0x70, INFINITY},    {mlirTypeIsAFloat8E4M3FN, 3, 7, 0x7F, NAN},
    {mlirTypeIsAFloat8E5M2FNUZ, 2, 16, 0x80, NAN},    {mlirTypeIsAFloat8E4M3FNUZ, 3, 8, 0x80, NAN},
    {mlirTypeIsAFloat8E4M3B11FNUZ, 3, 11, 0x80, NAN}, {mlirTypeIsAFloat6E2M3FN, 3, 1, 0x1F, 7.5},
    {mlirTypeIsAFloat6E3M2FN, 2, 3, 0x1F, 28},        {mlirTypeIsAFloat4E2M1FN, 1, 1, 0x7, 6}};

static const format *format_of(MlirType type) {
  for (size_t i = 0; i < RD_COUNT(formats); i++)
    if (formats[i].is(type))
      return &formats[i];
  return NULL;
}

bool rd_hlo_is_float8(MlirType type) {
  return format_of(type) != NULL || mlirTypeIsAFloat8E8M0FNU(type);
}

/* The formula's operands are the parameters of widen_float8. */
static rd_hlo_scalar evaluate(rd_hlo *hlo, const char *formula, MlirType narrow, MlirType wide,
                              rd_hlo_scalar scalar) {
  const format *f = format_of(narrow);
  MlirType bits = rd_hlo_integer_type(hlo, rd_hlo_width(wide));
  int mantissa = mlirTypeIsAF64(wide) ? 52 : 23, bias = mlirTypeIsAF64(wide) ? 1023 : 127;
  const double numbers[] = {ldexp(1, 1 - f->bias - f->mantissa + mantissa),
                            ldexp(1, 1 - f->bias),
                            f->its_value,
                            f->too_large,
                            mantissa - f->mantissa,
                            (bias - f->bias) << f->mantissa,
                            1 << (rd_hlo_width(narrow) - 1)};
  rd_hlo_scalar operands[RD_COUNT(numbers) + 1];
  for (size_t i = 0; i < RD_COUNT(numbers); i++)
    operands[i] = rd_hlo_number(hlo, i < 3 ? wide : bits, numbers[i]);
  operands[RD_COUNT(numbers)] = scalar;
  return rd_hlo_evaluate(hlo, formula, operands, (int)RD_COUNT(operands));
}

rd_hlo_scalar rd_hlo_from_float8(rd_hlo *hlo, rd_hlo_scalar scalar) {
  MlirContext context = hlo->ir->context;
  if (mlirTypeIsAFloat8E8M0FNU(scalar.type)) {
    rd_hlo_scalar code = rd_hlo_bitcast(hlo, scalar, mlirIntegerTypeUnsignedGet(context, 8));
    code = rd_hlo_convert(hlo, code, rd_hlo_integer_type(hlo, 64));
    return rd_hlo_convert(hlo,
                          RD_HLO_EVALUATE(hlo, "widen_scale(a, b)",
                                          rd_hlo_number(hlo, mlirF64TypeGet(context), 0), code),
                          mlirF32TypeGet(context));
  }
  rd_hlo_scalar code =
      rd_hlo_bitcast(hlo, scalar, rd_hlo_integer_type(hlo, rd_hlo_width(scalar.type)));
  return evaluate(hlo, "widen_float8(a, b, c, d, e, f, g, h)", scalar.type, mlirF32TypeGet(context),
                  rd_hlo_convert(hlo, code, rd_hlo_integer_type(hlo, 32)));
}

rd_hlo_scalar rd_hlo_to_float8(rd_hlo *hlo, rd_hlo_scalar scalar, MlirType type) {
  rd_hlo_scalar code =
      mlirTypeIsAFloat8E8M0FNU(type)
          ? RD_HLO_EVALUATE(hlo, "narrow_scale(f64(a))", scalar)
          : evaluate(hlo, "narrow_float8(a, b, d, e, f, g, h)", type, scalar.type, scalar);
  return rd_hlo_bitcast(
      hlo, rd_hlo_convert(hlo, code, rd_hlo_integer_type(hlo, rd_hlo_width(type))), type);
}
