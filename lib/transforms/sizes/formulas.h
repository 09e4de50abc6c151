/* The size parameters of a function as formulas in those that its caller gives. The others are
 * computed: the function's attribute lists them, and f_create fails if one is negative. */
#ifndef RD_TRANSFORMS_FORMULAS_H
#define RD_TRANSFORMS_FORMULAS_H

#include <mlir-c/AffineExpr.h>

#include "ir/ir.h"

typedef struct {
  rd_ir *ir;
  int64_t given_count;
  RD_VECTOR(MlirAffineExpr) computed; /* Symbol k is the given parameter k. */
} rd_formulas;

/* Starts from the function's attribute; without one, `named_count` parameters are given. */
bool rd_formulas_read(rd_ir *ir, MlirOperation function, int64_t named_count,
                      rd_formulas *formulas);
void rd_formulas_write(const rd_formulas *formulas, MlirOperation function);

/* A formula is null where it is not known. An extent is a number, a REDIST_SIZE or REDIST_DYNAMIC.
 */
MlirAffineExpr rd_formula_of_extent(const rd_formulas *formulas, int64_t extent);
/* Of an integer op of `arith` with two operands. */
MlirAffineExpr rd_formula_apply(rd_formulas *formulas, const char *op, MlirAffineExpr a,
                                MlirAffineExpr b);
/* Adds a computed parameter if none has that value. */
int64_t rd_extent_of_formula(rd_formulas *formulas, MlirAffineExpr formula);
/* Has f_create check that they are equal. False if they never are. */
bool rd_formulas_equate(rd_formulas *formulas, MlirAffineExpr a, MlirAffineExpr b);

#endif
