/* linalg.generic as plain data. */
#include "ir/generic.h"

#include <mlir-c/AffineMap.h>

#include "support/checked.h"

/* MLIR would simplify any plainer mark away. */
#define BEYOND_ANY_LOOP ((int64_t)1 << 62)

static bool is_inner_loop(MlirAffineExpr expression) {
  if (!mlirAffineExprIsAMod(expression))
    return false;
  MlirAffineExpr modulus = mlirAffineBinaryOpExprGetRHS(expression);
  return mlirAffineExprIsADim(mlirAffineBinaryOpExprGetLHS(expression)) &&
         mlirAffineExprIsAConstant(modulus) &&
         mlirAffineConstantExprGetValue(modulus) == BEYOND_ANY_LOOP;
}

/* Adds scale * expression to the strides and the offset. False if it is not linear. */
static bool accumulate(MlirAffineExpr expression, int64_t scale, int64_t *strides,
                       int64_t *offset) {
  if (is_inner_loop(expression))
    expression = mlirAffineBinaryOpExprGetLHS(expression);
  if (mlirAffineExprIsADim(expression)) {
    int64_t *stride = &strides[mlirAffineDimExprGetPosition(expression)];
    return rd_add(*stride, scale, stride);
  }
  if (mlirAffineExprIsAConstant(expression))
    return rd_multiply(scale, mlirAffineConstantExprGetValue(expression), &scale) &&
           rd_add(*offset, scale, offset);
  if (!mlirAffineExprIsAAdd(expression) && !mlirAffineExprIsAMul(expression))
    return false;
  MlirAffineExpr left = mlirAffineBinaryOpExprGetLHS(expression);
  MlirAffineExpr right = mlirAffineBinaryOpExprGetRHS(expression);
  if (mlirAffineExprIsAAdd(expression))
    return accumulate(left, scale, strides, offset) && accumulate(right, scale, strides, offset);
  /* MLIR keeps a constant factor on the right. */
  return mlirAffineExprIsAConstant(right) &&
         rd_multiply(scale, mlirAffineConstantExprGetValue(right), &scale) &&
         accumulate(left, scale, strides, offset);
}

rd_subscript rd_subscript_of(rd_ir *ir, MlirAffineExpr expression, int loop_count) {
  int64_t *strides = RD_NEW(ir->arena, int64_t, loop_count);
  rd_subscript subscript = {.expression = expression, .loop = -1, .strides = strides};
  subscript.linear = accumulate(expression, 1, strides, &subscript.offset);
  if (mlirAffineExprIsADim(expression))
    subscript.loop = (int)mlirAffineDimExprGetPosition(expression);
  return subscript;
}

rd_subscript rd_linear_subscript(rd_ir *ir, int loop_count, const int64_t *strides,
                                 int64_t offset) {
  MlirAffineExpr sum = mlirAffineConstantExprGet(ir->context, 0);
  for (int loop = 0; loop < loop_count; loop++)
    sum = mlirAffineAddExprGet(
        sum, mlirAffineMulExprGet(mlirAffineDimExprGet(ir->context, loop),
                                  mlirAffineConstantExprGet(ir->context, strides[loop])));
  sum = mlirAffineAddExprGet(sum, mlirAffineConstantExprGet(ir->context, offset));
  return rd_subscript_of(ir, sum, loop_count);
}

rd_subscript rd_inner_subscript(rd_ir *ir, int loop_count, const int64_t *strides, int64_t offset) {
  rd_subscript subscript = rd_linear_subscript(ir, loop_count, strides, offset);
  if (subscript.loop < 0)
    return subscript;
  MlirAffineExpr modulus = mlirAffineConstantExprGet(ir->context, BEYOND_ANY_LOOP);
  return rd_subscript_of(ir, mlirAffineModExprGet(subscript.expression, modulus), loop_count);
}

rd_access rd_access_loops(rd_ir *ir, MlirValue value, int loop_count, rd_integers loops) {
  rd_subscript *subscripts = RD_NEW(ir->arena, rd_subscript, loops.count);
  for (int d = 0; d < loops.count; d++)
    subscripts[d] =
        rd_subscript_of(ir,
                        loops.items[d] < 0 ? mlirAffineConstantExprGet(ir->context, 0)
                                           : mlirAffineDimExprGet(ir->context, loops.items[d]),
                        loop_count);
  return (rd_access){value, loops.count, subscripts};
}

rd_access rd_access_identity(rd_ir *ir, MlirValue value, int loop_count) {
  rd_integers loops = rd_shape(ir, mlirValueGetType(value));
  for (int d = 0; d < loops.count; d++)
    loops.items[d] = d;
  return rd_access_loops(ir, value, loop_count, loops);
}

/* The C API has no constructor for these; parsing is slow, so the run keeps the two. */
static MlirAttribute iterator_type(rd_ir *ir, bool reduces) {
  MlirAttribute *known = &ir->iterator_types[reduces];
  if (mlirAttributeIsNull(*known))
    *known =
        mlirAttributeParseGet(ir->context, rd_ref(reduces ? "#linalg.iterator_type<reduction>"
                                                          : "#linalg.iterator_type<parallel>"));
  return *known;
}

static bool has_own_dim(const rd_access *access, int loop) {
  for (int d = 0; d < access->dim_count; d++)
    if (access->subscripts[d].loop == loop)
      return true;
  return false;
}

rd_generic rd_generic_read(rd_ir *ir, MlirOperation op) {
  MlirAttribute maps = rd_attribute(op, "indexing_maps");
  int loop_count = (int)mlirArrayAttrGetNumElements(rd_attribute(op, "iterator_types"));
  int count = (int)mlirOperationGetNumOperands(op);
  rd_access *accesses = RD_NEW(ir->arena, rd_access, count);
  for (int i = 0; i < count; i++) {
    MlirAffineMap map = mlirAffineMapAttrGetValue(mlirArrayAttrGetElement(maps, i));
    int dim_count = (int)mlirAffineMapGetNumResults(map);
    rd_subscript *subscripts = RD_NEW(ir->arena, rd_subscript, dim_count);
    for (int d = 0; d < dim_count; d++)
      subscripts[d] = rd_subscript_of(ir, mlirAffineMapGetResult(map, d), loop_count);
    accesses[i] = (rd_access){rd_operand(op, i), dim_count, subscripts};
  }
  int input_count = mlirDenseI32ArrayGetElement(rd_attribute(op, "operandSegmentSizes"), 0);
  bool *reduces = RD_NEW(ir->arena, bool, loop_count);
  for (int loop = 0; loop < loop_count; loop++)
    for (int i = input_count; i < count; i++)
      reduces[loop] |= !has_own_dim(&accesses[i], loop);
  return (rd_generic){loop_count, reduces, input_count, count - input_count, accesses};
}

static MlirAttribute map_of(rd_ir *ir, const rd_access *access, int loop_count) {
  MlirAffineExpr *results = RD_NEW(ir->arena, MlirAffineExpr, access->dim_count);
  for (int d = 0; d < access->dim_count; d++)
    results[d] = access->subscripts[d].expression;
  return mlirAffineMapAttrGet(
      mlirAffineMapGet(ir->context, loop_count, 0, access->dim_count, results));
}

void rd_set_access(rd_ir *ir, MlirOperation op, int operand, rd_access access) {
  MlirAttribute old = rd_attribute(op, "indexing_maps");
  int loop_count = (int)mlirArrayAttrGetNumElements(rd_attribute(op, "iterator_types"));
  intptr_t count = mlirArrayAttrGetNumElements(old);
  MlirAttribute *maps = RD_NEW(ir->arena, MlirAttribute, count);
  for (intptr_t i = 0; i < count; i++)
    maps[i] = i == operand ? map_of(ir, &access, loop_count) : mlirArrayAttrGetElement(old, i);
  rd_set_attribute(op, "indexing_maps", mlirArrayAttrGet(ir->context, count, maps));
  mlirOperationSetOperand(op, operand, access.value);
}

MlirOperation rd_build_generic(rd_builder *builder, const rd_generic *generic) {
  rd_ir *ir = builder->ir;
  int count = generic->input_count + generic->output_count;
  rd_values operands = {0};
  rd_types results = {0}, scalars = {0};
  MlirAttribute *maps = RD_NEW(ir->arena, MlirAttribute, count);
  for (int i = 0; i < count; i++) {
    MlirType type = mlirValueGetType(generic->accesses[i].value);
    RD_PUSH(ir->arena, &operands, generic->accesses[i].value);
    RD_PUSH(ir->arena, &scalars, rd_element_type(type));
    if (i >= generic->input_count)
      RD_PUSH(ir->arena, &results, type);
    maps[i] = map_of(ir, &generic->accesses[i], generic->loop_count);
  }
  MlirAttribute *iterators = RD_NEW(ir->arena, MlirAttribute, generic->loop_count);
  for (int loop = 0; loop < generic->loop_count; loop++)
    iterators[loop] = iterator_type(ir, generic->reduces && generic->reduces[loop]);

  rd_attributes attributes = RD_ATTRIBUTES(
      {"indexing_maps", mlirArrayAttrGet(ir->context, count, maps)},
      {"iterator_types", mlirArrayAttrGet(ir->context, generic->loop_count, iterators)},
      {"operandSegmentSizes",
       rd_segments_attribute(ir, RD_INTEGERS(generic->input_count, generic->output_count))});
  MlirOperation op =
      rd_build(builder, (rd_op_spec){"linalg.generic", operands, results, attributes, 1});
  rd_add_block(op, 0, scalars);
  return op;
}

void rd_build_yield(rd_builder *builder, rd_values values) {
  rd_build(builder, (rd_op_spec){.name = "linalg.yield", .operands = values});
}

MlirValue rd_build_fill(rd_builder *builder, MlirValue into, MlirValue scalar) {
  int loop_count = (int)mlirShapedTypeGetRank(mlirValueGetType(into));
  rd_access output = rd_access_identity(builder->ir, into, loop_count);
  MlirOperation op = rd_build_generic(builder, &(rd_generic){loop_count, NULL, 0, 1, &output});
  rd_builder body = rd_at_end(builder->ir, rd_body(op, 0), builder->location);
  rd_build_yield(&body, RD_VALUES(scalar));
  return rd_result(op, 0);
}

MlirValue rd_build_loop_index(rd_builder *builder, int loop) {
  rd_ir *ir = builder->ir;
  rd_op_spec spec = {.name = "linalg.index",
                     .results = RD_TYPES(mlirIndexTypeGet(ir->context)),
                     .attributes = RD_ATTRIBUTES({"dim", rd_i64_attribute(ir, loop)})};
  return rd_result(rd_build(builder, spec), 0);
}

bool rd_is_copy(MlirOperation op) {
  if (!rd_op_is(op, "linalg.generic") || mlirOperationGetNumOperands(op) != 2 ||
      mlirOperationGetNumResults(op) != 1 || !rd_is_tensor(rd_operand(op, 0)))
    return false;
  MlirOperation first = mlirBlockGetFirstOperation(rd_body(op, 0));
  return rd_op_is(first, "linalg.yield") &&
         mlirValueEqual(rd_operand(first, 0), mlirBlockGetArgument(rd_body(op, 0), 0));
}

bool rd_is_in_generic(MlirOperation op) {
  while (!mlirOperationIsNull(op) && !rd_op_is(op, "linalg.generic"))
    op = mlirOperationGetParentOperation(op);
  return !mlirOperationIsNull(op);
}
