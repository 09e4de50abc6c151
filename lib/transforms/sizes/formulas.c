/* Size parameters as affine expressions, in which a product of symbols is allowed. */
#include "transforms/sizes/formulas.h"

#include <mlir-c/AffineMap.h>
#include <string.h>

#include "ir/layouts.h"

enum { MAX_TERMS = 256 };

static const MlirAffineExpr unknown = {NULL};

bool rd_formulas_read(rd_ir *ir, MlirOperation function, int64_t named_count,
                      rd_formulas *formulas) {
  *formulas = (rd_formulas){.ir = ir, .given_count = named_count};
  MlirAffineMap map = rd_computed_sizes(ir, function, named_count);
  if (mlirAffineMapIsNull(map))
    return false;
  formulas->given_count = mlirAffineMapGetNumSymbols(map);
  for (intptr_t k = 0; k < mlirAffineMapGetNumResults(map); k++)
    RD_PUSH(ir->arena, &formulas->computed, mlirAffineMapGetResult(map, k));
  return true;
}

void rd_formulas_write(const rd_formulas *formulas, MlirOperation function) {
  if (formulas->computed.count == 0)
    return;
  MlirAffineMap map = mlirAffineMapGet(formulas->ir->context, 0, formulas->given_count,
                                       formulas->computed.count, formulas->computed.items);
  rd_set_attribute(function, RD_COMPUTED_SIZES, mlirAffineMapAttrGet(map));
}

MlirAffineExpr rd_formula_of_extent(const rd_formulas *formulas, int64_t extent) {
  if (extent == REDIST_DYNAMIC)
    return unknown;
  if (extent >= 0)
    return mlirAffineConstantExprGet(formulas->ir->context, extent);
  int64_t k = REDIST_SIZE(extent);
  return k < formulas->given_count ? mlirAffineSymbolExprGet(formulas->ir->context, k)
                                   : formulas->computed.items[k - formulas->given_count];
}

static int count_terms(MlirAffineExpr formula) {
  return mlirAffineExprIsABinary(formula) ? count_terms(mlirAffineBinaryOpExprGetLHS(formula)) +
                                                count_terms(mlirAffineBinaryOpExprGetRHS(formula))
                                          : 1;
}

static MlirAffineExpr simplified(const rd_formulas *formulas, MlirAffineExpr formula) {
  return mlirSimplifyAffineExpr(formula, 0, (uint32_t)formulas->given_count);
}

static MlirAffineExpr subtract(MlirAffineExpr a, MlirAffineExpr b) {
  MlirAffineExpr minus_one = mlirAffineConstantExprGet(mlirAffineExprGetContext(a), -1);
  return mlirAffineAddExprGet(a, mlirAffineMulExprGet(b, minus_one));
}

static bool is_number(MlirAffineExpr formula, int64_t *number) {
  bool constant = mlirAffineExprIsAConstant(formula);
  *number = constant ? mlirAffineConstantExprGetValue(formula) : 0;
  return constant;
}

static const struct {
  const char *name;
  MlirAffineExpr (*build)(MlirAffineExpr, MlirAffineExpr);
  bool divides;
  bool natural; /* It agrees with `build` only if its first operand is not negative. */
} operators[] = {
    {"arith.addi", mlirAffineAddExprGet, false, false},
    {"arith.subi", subtract, false, false},
    {"arith.muli", mlirAffineMulExprGet, false, false},
    {"arith.floordivsi", mlirAffineFloorDivExprGet, true, false},
    {"arith.ceildivsi", mlirAffineCeilDivExprGet, true, false},
    {"arith.divsi", mlirAffineFloorDivExprGet, true, true},
    {"arith.divui", mlirAffineFloorDivExprGet, true, true},
    {"arith.ceildivui", mlirAffineCeilDivExprGet, true, true},
    {"arith.remsi", mlirAffineModExprGet, true, true},
    {"arith.remui", mlirAffineModExprGet, true, true},
};

MlirAffineExpr rd_formula_apply(rd_formulas *formulas, const char *op, MlirAffineExpr a,
                                MlirAffineExpr b) {
  if (mlirAffineExprIsNull(a) || mlirAffineExprIsNull(b) ||
      count_terms(a) + count_terms(b) > MAX_TERMS)
    return unknown;
  for (size_t i = 0; i < RD_COUNT(operators); i++) {
    int64_t divisor;
    if (strcmp(op, operators[i].name) != 0 ||
        (operators[i].divides && !(is_number(b, &divisor) && divisor > 0)))
      continue;
    if (operators[i].natural)
      rd_extent_of_formula(formulas, a);
    return simplified(formulas, operators[i].build(a, b));
  }
  return unknown;
}

int64_t rd_extent_of_formula(rd_formulas *formulas, MlirAffineExpr formula) {
  int64_t number;
  if (is_number(formula, &number) && number >= 0)
    return number;
  if (mlirAffineExprIsASymbol(formula))
    return REDIST_SIZE(mlirAffineSymbolExprGetPosition(formula));
  for (int k = 0; k < formulas->computed.count; k++)
    if (is_number(simplified(formulas, subtract(formula, formulas->computed.items[k])), &number) &&
        number == 0)
      return REDIST_SIZE(formulas->given_count + k);
  RD_PUSH(formulas->ir->arena, &formulas->computed, formula);
  return REDIST_SIZE(formulas->given_count + formulas->computed.count - 1);
}

bool rd_formulas_equate(rd_formulas *formulas, MlirAffineExpr a, MlirAffineExpr b) {
  MlirAffineExpr excess = simplified(formulas, subtract(a, b));
  int64_t number;
  if (is_number(excess, &number))
    return number == 0;
  rd_extent_of_formula(formulas, excess);
  rd_extent_of_formula(formulas, simplified(formulas, subtract(b, a)));
  return true;
}
