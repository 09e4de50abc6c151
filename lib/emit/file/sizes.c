/* The size parameters that f_create computes from those that it is given. */
#include "emit/file/sizes.h"

#include "dialect/ports.h"

static const char *formula_text(redist_arena *arena, MlirAffineExpr formula) {
  if (mlirAffineExprIsASymbol(formula))
    return rd_format(arena, "size%d", (int)mlirAffineSymbolExprGetPosition(formula));
  if (mlirAffineExprIsAConstant(formula))
    return rd_integer_literal(arena, mlirAffineConstantExprGetValue(formula));
  return rd_format(arena, "rt_size_%s(%s, %s)", rd_size_operator(formula),
                   formula_text(arena, mlirAffineBinaryOpExprGetLHS(formula)),
                   formula_text(arena, mlirAffineBinaryOpExprGetRHS(formula)));
}

void rd_translate_sizes(rd_function *function) {
  MlirAffineMap map = rd_computed_sizes(function->module->ir, function->op, function->size_count);
  if (mlirAffineMapIsNull(map))
    return;
  function->size_count = (int)mlirAffineMapGetNumSymbols(map);
  for (int k = 0; k < function->size_count; k++)
    RD_PUSH(function->arena, &function->sizes, rd_format(function->arena, "size%d", k));
  for (intptr_t k = 0; k < mlirAffineMapGetNumResults(map); k++) {
    rd_require(function->module, "runtime/program/computed.h");
    RD_PUSH(function->arena, &function->sizes,
            formula_text(function->arena, mlirAffineMapGetResult(map, k)));
  }
}
