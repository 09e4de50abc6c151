#include "lower/scalars/scalars.h"

#include <string.h>

#include "lower/scalars/rules.h"

static const struct {
  rd_scalar_rewrite *rewrite;
  const char *ops; /* Each between spaces. */
} table[] = {
    {rd_total_quotient,
     " arith.divsi arith.divui arith.floordivsi arith.ceildivsi arith.ceildivui "},
    {rd_total_remainder, " arith.remsi arith.remui "},
    {rd_total_shift, " arith.shli arith.shrui arith.shrsi "},
    {rd_saturated_integer, " arith.fptosi arith.fptoui "},
    {rd_exact_extreme, " arith.maximumf arith.minimumf arith.maxnumf arith.minnumf "},
    {rd_exact_clamp, " math.clampf "},
    {rd_float_class, " math.isinf math.isnormal "},
    {rd_complex_bits, " complex.bitcast "},
    {rd_rounded_once, " arith.truncf arith.sitofp arith.uitofp math.fma "},
    /* Stock passes lack these, or lose digits, or differ at zeros and infinities. */
    {rd_library_function,
     " math.erf math.erfc math.expm1 math.log1p math.fpowi math.ipowi complex.abs complex.angle"
     " complex.atan2 complex.cos complex.div complex.exp complex.expm1 complex.log complex.log1p"
     " complex.pow complex.powi complex.rsqrt complex.sign complex.sin complex.sqrt complex.tan"
     " complex.tanh "},
    /* The last bit of these depends on the library that the user's pipeline picks. */
    {rd_reproducible_function,
     " math.acos math.acosh math.asin math.asinh math.atan math.atan2 math.atanh math.cbrt math.cos"
     " math.cosh math.exp math.exp2 math.log math.log10 math.log2 math.powf math.sin math.sinh"
     " math.tan math.tanh "},
};

static rd_scalar_rewrite *rewrite_of(rd_ir *ir, MlirOperation op) {
  const char *word = rd_format(ir->arena, " %s ", rd_op_name(ir, op));
  for (size_t i = 0; i < RD_COUNT(table); i++)
    if (strstr(table[i].ops, word))
      return table[i].rewrite;
  return NULL;
}

/* The types that generated C computes on. Any other is left to upstream. */
static bool is_beyond_c(MlirValue value) {
  MlirType type = mlirValueGetType(value);
  if (mlirTypeIsAComplex(type))
    type = mlirComplexTypeGetElementType(type);
  if (mlirTypeIsAInteger(type) || mlirTypeIsAIndex(type))
    return rd_integer_width(type) > 64;
  return !mlirTypeIsAF16(type) && !mlirTypeIsABF16(type) && !mlirTypeIsAF32(type) &&
         !mlirTypeIsAF64(type);
}

static void split_sincos(rd_lowering *self, MlirOperation op) {
  rd_builder at = rd_before(self->ir, op);
  MlirValue sine = rd_build_unary(&at, "math.sin", rd_operand(op, 0));
  MlirValue cosine = rd_build_unary(&at, "math.cos", rd_operand(op, 0));
  rd_replace(op, RD_VALUES(sine, cosine));
  rd_lower_scalar_op(self, rd_producer(sine));
  rd_lower_scalar_op(self, rd_producer(cosine));
}

void rd_lower_scalar_op(rd_lowering *self, MlirOperation op) {
  if (rd_op_is(op, "math.sincos")) {
    split_sincos(self, op);
    return;
  }
  /* Integers wrap, whatever the op has promised. */
  if (rd_op_in_dialect(op, "arith") && rd_has_attribute(op, "overflowFlags"))
    rd_set_attribute(op, "overflowFlags", rd_parsed_attribute(self->ir, "#arith.overflow<none>"));
  rd_scalar_rewrite *rewrite = rewrite_of(self->ir, op);
  if (!rewrite || (rewrite != rd_complex_bits && rd_op_touches(op, is_beyond_c)))
    return;
  rd_builder at = rd_before(self->ir, op);
  MlirValue result = rewrite(self->target, &at, op);
  if (!mlirValueIsNull(result))
    rd_replace(op, RD_VALUES(result));
}
