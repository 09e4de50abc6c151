/* The `index` dialect and affine.apply, min and max in terms of `arith`. Indices have 64 bits. */
#include <mlir-c/AffineExpr.h>
#include <mlir-c/AffineMap.h>
#include <string.h>

#include "import/stages.h"
#include "ir/build.h"

static const char *const renamed[][2] = {
    {"index.add", "arith.addi"},
    {"index.sub", "arith.subi"},
    {"index.mul", "arith.muli"},
    {"index.divs", "arith.divsi"},
    {"index.divu", "arith.divui"},
    {"index.ceildivs", "arith.ceildivsi"},
    {"index.ceildivu", "arith.ceildivui"},
    {"index.floordivs", "arith.floordivsi"},
    {"index.rems", "arith.remsi"},
    {"index.remu", "arith.remui"},
    {"index.maxs", "arith.maxsi"},
    {"index.maxu", "arith.maxui"},
    {"index.mins", "arith.minsi"},
    {"index.minu", "arith.minui"},
    {"index.shl", "arith.shli"},
    {"index.shrs", "arith.shrsi"},
    {"index.shru", "arith.shrui"},
    {"index.and", "arith.andi"},
    {"index.or", "arith.ori"},
    {"index.xor", "arith.xori"},
    {"index.casts", "arith.index_cast"},
    {"index.castu", "arith.index_castui"},
};

/* The attribute prints as `#index<cmp_predicate slt>`. */
static const char *predicate_of(rd_ir *ir, MlirOperation comparison) {
  const char *name = strrchr(rd_attribute_text(ir, rd_attribute(comparison, "pred")), ' ') + 1;
  return rd_string(ir->arena, name, strcspn(name, ">"));
}

/* Upstream spells its divisions with comparisons, in which no size can be recognised. */
static MlirValue build_affine(rd_builder *builder, MlirOperation apply, MlirAffineMap map,
                              MlirAffineExpr expression) {
  if (mlirAffineExprIsAConstant(expression))
    return rd_build_index(builder, mlirAffineConstantExprGetValue(expression));
  if (mlirAffineExprIsADim(expression))
    return rd_operand(apply, (int)mlirAffineDimExprGetPosition(expression));
  if (mlirAffineExprIsASymbol(expression))
    return rd_operand(
        apply, (int)(mlirAffineMapGetNumDims(map) + mlirAffineSymbolExprGetPosition(expression)));
  MlirValue a = build_affine(builder, apply, map, mlirAffineBinaryOpExprGetLHS(expression));
  MlirValue b = build_affine(builder, apply, map, mlirAffineBinaryOpExprGetRHS(expression));
  const char *name = mlirAffineExprIsAAdd(expression)       ? "arith.addi"
                     : mlirAffineExprIsAMul(expression)     ? "arith.muli"
                     : mlirAffineExprIsACeilDiv(expression) ? "arith.ceildivsi"
                                                            : "arith.floordivsi";
  MlirValue value = rd_build_binary(builder, name, a, b);
  if (!mlirAffineExprIsAMod(expression))
    return value;
  return rd_build_binary(builder, "arith.subi", a,
                         rd_build_binary(builder, "arith.muli", value, b));
}

/* Null for an op that has no counterpart. */
static MlirValue counterpart(rd_ir *ir, MlirOperation op) {
  rd_builder builder = rd_before(ir, op);
  for (size_t i = 0; i < RD_COUNT(renamed); i++)
    if (rd_op_is(op, renamed[i][0]))
      return rd_build_value(&builder, renamed[i][1], mlirValueGetType(rd_result(op, 0)),
                            rd_operands(ir, op));
  if (rd_op_is(op, "affine.apply") || rd_op_is(op, "affine.min") || rd_op_is(op, "affine.max")) {
    MlirAffineMap map = mlirAffineMapAttrGetValue(rd_attribute(op, "map"));
    MlirValue value = {NULL};
    for (intptr_t i = 0; i < mlirAffineMapGetNumResults(map); i++) {
      MlirValue next = build_affine(&builder, op, map, mlirAffineMapGetResult(map, i));
      value = i == 0 ? next
                     : rd_build_binary(&builder,
                                       rd_op_is(op, "affine.min") ? "arith.minsi" : "arith.maxsi",
                                       value, next);
    }
    return value;
  }
  if (rd_op_is(op, "index.cmp"))
    return rd_build_compare(&builder, predicate_of(ir, op), rd_operand(op, 0), rd_operand(op, 1));
  if (rd_op_is(op, "index.constant") || rd_op_is(op, "index.bool.constant"))
    return rd_build_constant(&builder, rd_attribute(op, "value"));
  if (rd_op_is(op, "index.sizeof"))
    return rd_build_index(&builder, 64);
  return (MlirValue){NULL};
}

bool rd_lower_index_ops(rd_ir *ir, MlirOperation module) {
  rd_ops ops = rd_nested_ops(ir, module);
  for (int i = 0; i < ops.count; i++) {
    if (!rd_op_in_dialect(ops.items[i], "index") && !rd_op_in_dialect(ops.items[i], "affine"))
      continue;
    MlirValue value = counterpart(ir, ops.items[i]);
    if (!mlirValueIsNull(value))
      rd_replace(ops.items[i], RD_VALUES(value));
  }
  return true;
}
