/* The elementwise ops, one entry each; scalar.h explains the formulas, and longer ones are in
 * formulas/. Where StableHLO leaves a
 * result open, it is XLA's. No formula divides an integer by zero or shifts too far, even on the
 * side of a choice that is not taken. */
#include <string.h>

#include "import/stablehlo/scalars/scalar.h"

static const rd_hlo_rule rules[] = {
    /* Arithmetic. */
    {"stablehlo.add", 2, .boolean = "arith.ori", .integer = "arith.addi", .floating = "arith.addf",
     .complex = "complex.add"},
    {"stablehlo.subtract", 2, .integer = "arith.subi", .floating = "arith.subf",
     .complex = "complex.sub"},
    {"stablehlo.multiply", 2, .boolean = "arith.andi", .integer = "arith.muli",
     .floating = "arith.mulf", .complex = "complex.mul"},
    {"stablehlo.divide", 2,
     .integer = "b == 0 ? -1 : b == -1 ? -a : arith.divsi(a, b == 0 | b == -1 ? 1 : b)",
     .if_unsigned = "b == 0 ? -1 : arith.divui(a, maximum(b, 1))", .floating = "arith.divf",
     .complex = "complex.div"},
    {"stablehlo.remainder", 2, .integer = "b == 0 ? a : arith.remsi(a, b == 0 | b == -1 ? 1 : b)",
     .if_unsigned = "b == 0 ? a : arith.remui(a, maximum(b, 1))", .floating = "arith.remf"},
    {"stablehlo.power", 2, .integer = "b < 0 & abs(a) != 1 ? 0 : math.ipowi(a, b < 0 ? b & 1 : b)",
     .if_unsigned = "root = math.ipowi(a, b >> 1); root * root * ((b & 1) == 1 ? a : 1)",
     .floating = "math.powf", .complex = "b == 0 ? 1 : complex.pow(a, b)"},
    {"stablehlo.negate", 1, .integer = "0 - a", .floating = "arith.negf", .complex = "complex.neg"},
    {"stablehlo.abs", 1, .integer = "maximum(a, -a)", .if_unsigned = "a", .floating = "math.absf",
     .complex = "complex.abs"},
    {"stablehlo.sign", 1, .integer = "clamp(-1, a, 1)", .if_unsigned = "minimum(a, 1)",
     .floating = "a > 0 ? 1 : a < 0 ? -1 : a", .complex = "complex_sign(a)"},
    {"chlo.square", 1, .any = "a * a"},

    /* Order and choice. */
    {"stablehlo.maximum", 2, .boolean = "arith.ori", .integer = "arith.maxsi",
     .if_unsigned = "arith.maxui", .floating = "arith.maximumf", .complex = "a < b ? b : a"},
    {"stablehlo.minimum", 2, .boolean = "arith.andi", .integer = "arith.minsi",
     .if_unsigned = "arith.minui", .floating = "arith.minimumf", .complex = "b < a ? b : a"},
    {"stablehlo.clamp", 3, .any = "minimum(maximum(b, a), c)"},
    {"stablehlo.select", 3, .any = "arith.select"},
    {"eq", 2, .any = "cmp.eq", .floating = "cmp.oeq",
     .complex = "real(a) == real(b) & imag(a) == imag(b)"},
    {"ne", 2, .any = "cmp.ne", .floating = "cmp.une", .complex = "not(a == b)"},
    {"lt", 2, .any = "cmp.ult", .integer = "cmp.slt", .if_unsigned = "cmp.ult",
     .floating = "cmp.olt",
     .complex = "real(a) == real(b) ? imag(a) < imag(b) : real(a) < real(b)"},
    {"le", 2, .any = "cmp.ule", .integer = "cmp.sle", .if_unsigned = "cmp.ule",
     .floating = "cmp.ole", .complex = "a < b | a == b"},
    {"gt", 2, .any = "b < a"},
    {"ge", 2, .any = "b <= a"},
    /* An integer that orders floats as IEEE 754's totalOrder does. */
    {"total_order", 1, .any = "a",
     .floating = "key = bits(a); key < 0 ? xor(key, -1) + least : key"},

    /* Bits. */
    {"stablehlo.and", 2, .boolean = "arith.andi", .integer = "arith.andi"},
    {"stablehlo.or", 2, .boolean = "arith.ori", .integer = "arith.ori"},
    {"stablehlo.xor", 2, .boolean = "arith.xori", .integer = "arith.xori"},
    {"stablehlo.not", 1, .boolean = "xor(a, -1)", .integer = "xor(a, -1)"},
    {"stablehlo.shift_left", 2,
     .integer = "by = arith.minui(b, width - 1); by == b ? arith.shli(a, by) : 0"},
    {"stablehlo.shift_right_logical", 2,
     .integer = "by = arith.minui(b, width - 1); by == b ? arith.shrui(a, by) : 0"},
    {"stablehlo.shift_right_arithmetic", 2, .integer = "arith.shrsi(a, arith.minui(b, width - 1))"},
    {"stablehlo.popcnt", 1, .integer = "math.ctpop"},
    {"stablehlo.count_leading_zeros", 1, .integer = "math.ctlz"},

    /* Rounding and classes of floats. */
    {"stablehlo.floor", 1, .floating = "math.floor"},
    {"stablehlo.ceil", 1, .floating = "math.ceil"},
    {"stablehlo.round_nearest_afz", 1, .floating = "math.round"},
    {"stablehlo.round_nearest_even", 1, .floating = "math.roundeven"},
    {"stablehlo.is_finite", 1, .floating = "abs(a) < inf"},
    {"chlo.is_inf", 1, .floating = "abs(a) == inf"},
    {"chlo.is_pos_inf", 1, .floating = "a == inf"},
    {"chlo.is_neg_inf", 1, .floating = "a == -inf"},
    {"chlo.next_after", 2,
     .floating = "next = a == 0 ? (bits(b) & least) + 1"
                 "     : (a < b) == (a > 0) ? bits(a) + 1 : bits(a) - 1;"
                 "a != a | b != b ? nan : a == b ? b : from_bits(next)"},

    /* Complex numbers. */
    {"stablehlo.complex", 2, .floating = "complex.create"},
    {"stablehlo.real", 1, .floating = "a", .complex = "complex.re"},
    {"stablehlo.imag", 1, .floating = "0", .complex = "complex.im"},
    {"chlo.conj", 1, .floating = "a", .complex = "complex(real(a), -imag(a))"},

    /* Roots, exponentials and logarithms. */
    {"stablehlo.sqrt", 1, .floating = "math.sqrt", .complex = "complex.sqrt"},
    {"stablehlo.rsqrt", 1, .floating = "math.rsqrt", .complex = "1 / sqrt(a)"},
    {"stablehlo.cbrt", 1, .floating = "math.cbrt", .complex = "power(a, 1 / 3)"},
    {"stablehlo.exponential", 1, .floating = "math.exp", .complex = "complex.exp"},
    {"stablehlo.exponential_minus_one", 1, .floating = "math.expm1", .complex = "complex.expm1"},
    {"stablehlo.log", 1, .floating = "math.log", .complex = "complex.log"},
    {"stablehlo.log_plus_one", 1, .floating = "math.log1p", .complex = "complex.log1p"},
    {"stablehlo.logistic", 1, .floating = "1 / (1 + exponential(-a))",
     .complex = "1 / (1 + exponential(-a))", .widens = true},

    /* Trigonometry. */
    {"stablehlo.sine", 1, .floating = "math.sin", .complex = "complex.sin"},
    {"stablehlo.cosine", 1, .floating = "math.cos", .complex = "complex.cos"},
    {"stablehlo.tan", 1, .floating = "math.tan", .complex = "complex.tan"},
    {"stablehlo.tanh", 1, .floating = "math.tanh", .complex = "complex.tanh"},
    {"stablehlo.atan2", 2, .floating = "math.atan2", .complex = "complex.atan2"},
    {"chlo.tan", 1, .floating = "math.tan", .complex = "complex.tan"},
    {"chlo.asin", 1, .floating = "math.asin", .complex = "complex_asin(a)"},
    {"chlo.acos", 1, .floating = "math.acos", .complex = "complex_acos(a)"},
    {"chlo.atan", 1, .floating = "math.atan", .complex = "complex_atan(a)"},
    {"chlo.sinh", 1, .floating = "math.sinh", .complex = "complex_sinh(a)"},
    {"chlo.cosh", 1, .floating = "math.cosh", .complex = "complex_cosh(a)"},
    {"chlo.asinh", 1, .floating = "math.asinh", .complex = "complex_asinh(a)"},
    {"chlo.acosh", 1, .floating = "math.acosh", .complex = "complex_acosh(a)"},
    {"chlo.atanh", 1, .floating = "math.atanh", .complex = "complex_atanh(a)"},

    /* Special functions. */
    {"chlo.erf", 1, .floating = "math.erf"},
    {"chlo.erfc", 1, .floating = "math.erfc"},
    {"chlo.erf_inv", 1, .widens = true, .floating = "erf_inv_fit(a)",
     .if_f64 = "erf_inv_refined(a)"},
    {"chlo.lgamma", 1, .floating = "log_gamma(a)"},
    {"chlo.digamma", 1, .floating = "reflected_digamma(a)"},
    {"chlo.polygamma", 2, .floating = "nth_polygamma(a, b)"},
    {"chlo.zeta", 2, .floating = "hurwitz_zeta(a, b)"},
    {"chlo.bessel_i1e", 1, .floating = "scaled_bessel_i1(a)"},
};

const rd_hlo_rule *rd_hlo_find_rule(const char *name) {
  for (size_t i = 0; i < RD_COUNT(rules); i++) {
    const char *dot = strchr(rules[i].name, '.');
    if (strcmp(name, rules[i].name) == 0 || (dot && strcmp(name, dot + 1) == 0))
      return &rules[i];
  }
  return NULL;
}

static const char *either(const char *first, const char *second) {
  return first ? first : second;
}

const char *rd_hlo_formula_for(const rd_hlo_rule *rule, MlirType type) {
  switch (rd_hlo_kind_of(type)) {
  case RD_HLO_BOOLEAN:
    return either(rule->boolean, rule->any);
  case RD_HLO_SIGNED:
    return either(rule->integer, rule->any);
  case RD_HLO_UNSIGNED:
    return either(rule->if_unsigned, either(rule->integer, rule->any));
  case RD_HLO_FLOAT:
    return either(mlirTypeIsAF64(type) ? rule->if_f64 : NULL, either(rule->floating, rule->any));
  case RD_HLO_FLOAT8: /* The next f32 is not the next of these. */
    return rule == rd_hlo_find_rule("next_after") ? NULL : either(rule->floating, rule->any);
  case RD_HLO_COMPLEX:
    return either(rule->complex, rule->any);
  default:
    return NULL;
  }
}

rd_hlo_scalar rd_hlo_apply(rd_hlo *hlo, const rd_hlo_rule *rule, const rd_hlo_scalar *operands) {
  rd_hlo_scalar last = operands[rule->arity - 1];
  const char *formula = rd_hlo_formula_for(rule, last.type);
  if (!formula) {
    rd_hlo_require(hlo, false, "is not supported on %s", rd_type_text(hlo->ir, last.type));
    return last;
  }
  if (!rule->widens && !(rule->floating && rd_hlo_kind_of(last.type) == RD_HLO_FLOAT8))
    return rd_hlo_evaluate(hlo, formula, operands, rule->arity);
  rd_hlo_scalar *wide = RD_NEW(hlo->ir->arena, rd_hlo_scalar, rule->arity);
  for (int i = 0; i < rule->arity; i++)
    wide[i] = rd_hlo_convert(hlo, operands[i], rd_hlo_working_type(last.type));
  rd_hlo_scalar result = rd_hlo_evaluate(hlo, formula, wide, rule->arity);
  return mlirTypeIsAFloat(result.type) ? rd_hlo_convert(hlo, result, last.type) : result;
}
