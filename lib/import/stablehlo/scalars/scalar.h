/* StableHLO's arithmetic on single cells. */
#ifndef RD_IMPORT_STABLEHLO_SCALAR_H
#define RD_IMPORT_STABLEHLO_SCALAR_H

#include "import/stablehlo/base/value.h"

typedef enum {
  RD_HLO_BOOLEAN,
  RD_HLO_SIGNED,
  RD_HLO_UNSIGNED,
  RD_HLO_FLOAT,
  RD_HLO_FLOAT8, /* Computed on as f32. */
  RD_HLO_COMPLEX,
  RD_HLO_OPAQUE /* Can be moved, but not computed on. */
} rd_hlo_kind;

rd_hlo_kind rd_hlo_kind_of(MlirType type);
bool rd_hlo_is_integer(MlirType type);
/* Of an integer or a float. */
int rd_hlo_width(MlirType type);
MlirType rd_hlo_integer_type(rd_hlo *hlo, int width);
/* f32 for narrower floats, which is what XLA computes and accumulates them in. */
MlirType rd_hlo_working_type(MlirType type);

rd_hlo_scalar rd_hlo_number(rd_hlo *hlo, MlirType type, double number);
rd_hlo_scalar rd_hlo_i64(rd_hlo *hlo, int64_t integer);
/* The current iteration of one of the enclosing nest's loops, as an i64. */
rd_hlo_scalar rd_hlo_iteration(rd_hlo *hlo, int loop);
/* From an integer to `index`. */
MlirValue rd_hlo_index(rd_hlo *hlo, rd_hlo_scalar integer);
/* An integer of any type, clamped to [0, most], as an i64. */
rd_hlo_scalar rd_hlo_clamp(rd_hlo *hlo, rd_hlo_scalar integer, int64_t most);
rd_hlo_scalar rd_hlo_convert(rd_hlo *hlo, rd_hlo_scalar scalar, MlirType type);
/* Between integers and floats of one width. */
rd_hlo_scalar rd_hlo_bitcast(rd_hlo *hlo, rd_hlo_scalar scalar, MlirType type);
/* The upper half of the product of two integers. */
rd_hlo_scalar rd_hlo_high_product(rd_hlo *hlo, rd_hlo_scalar a, rd_hlo_scalar b);

/* How an elementwise op is computed, as a formula for each kind of its last operand. */
typedef struct {
  const char *name;
  int arity;
  const char *boolean, *integer, *floating, *complex;
  const char *if_unsigned, *if_f64; /* Where `integer` or `floating` will not do. */
  const char *any;                  /* For the kinds that have no formula of their own. */
  bool widens;                      /* 16-bit floats are rounded only once, at the end. */
} rd_hlo_rule;

/* By the op's name, with or without its dialect. NULL if there is none. */
const rd_hlo_rule *rd_hlo_find_rule(const char *name);
/* NULL if the rule does not apply to the type. */
const char *rd_hlo_formula_for(const rd_hlo_rule *rule, MlirType type);
rd_hlo_scalar rd_hlo_apply(rd_hlo *hlo, const rd_hlo_rule *rule, const rd_hlo_scalar *operands);

/* Builds the ops of a formula in which the operands are a, b, c and so on:
 *
 *   formula    = { name "=" expression ";" } expression
 *   expression = C's ?: | & == != < <= > >= << >> + - * / over numbers, names and calls
 *
 * Operators and plain calls are StableHLO's ops, and both sides of ?: are computed. A call such
 * as `math.exp(a)` or `cmp.slt(a, b)` is an upstream op or comparison; such a name alone takes all
 * the operands. A number has the type of the value next to it, or else of `a`. `width` and `least`
 * are the bits in `a` and its least signed value; `bits` and `from_bits` reinterpret a float like
 * `a`; `horner(x, ...)` is a polynomial, highest power first; `f64(x)` converts, and `like(x, y)`
 * converts to the type of y; `branch(c, x, y)` computes only the side that it gives. Any other
 * call is of a function `name(x, y) { formula }` in a file of formulas/, in which the first
 * parameter plays the part of `a`. */
rd_hlo_scalar rd_hlo_evaluate(rd_hlo *hlo, const char *formula, const rd_hlo_scalar *operands,
                              int count);
#define RD_HLO_EVALUATE(hlo, formula, ...)                                                         \
  rd_hlo_evaluate(hlo, formula, (rd_hlo_scalar[]){__VA_ARGS__},                                    \
                  (int)(sizeof((rd_hlo_scalar[]){__VA_ARGS__}) / sizeof(rd_hlo_scalar)))

#endif
