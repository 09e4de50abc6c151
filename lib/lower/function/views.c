/* Whatever is made from a slice may become one, since a copy or a product with 1 folds away. */
#include "lower/function/views.h"

#include "ir/build.h"
#include "ir/shapes.h"

/* Gives whether any of them is new. */
static bool add_views(rd_map *views, rd_values values) {
  size_t known = views->count;
  for (int i = 0; i < values.count; i++)
    if (rd_is_tensor(values.items[i]))
      rd_map_put(views, values.items[i].ptr, values.items[i].ptr);
  return views->count > known;
}

static bool hands_on_view(const rd_map *views, MlirOperation op) {
  if (rd_op_is(op, "tensor.extract_slice"))
    return true;
  bool inserts = rd_op_is(op, "tensor.insert_slice"), any = false;
  for (int i = inserts; i < mlirOperationGetNumOperands(op); i++)
    any = any || rd_map_get(views, rd_operand(op, i).ptr);
  return any && !rd_op_is(op, "func.call");
}

/* Any value that control flow carries may stand for any other. */
static bool spread(rd_ir *ir, rd_map *views, MlirOperation op) {
  if (rd_op_is(op, "scf.yield") || rd_op_is(op, "scf.condition"))
    op = mlirOperationGetParentOperation(op);
  bool grew = add_views(views, rd_results(ir, op));
  for (int r = 0; r < mlirOperationGetNumRegions(op); r++)
    if (!mlirBlockIsNull(rd_body(op, r)))
      grew |= add_views(views, rd_arguments(ir, rd_body(op, r)));
  return grew;
}

static bool has_unknown_stride(MlirValue tensor) {
  for (int d = 1; d < mlirShapedTypeGetRank(mlirValueGetType(tensor)); d++)
    if (mlirShapedTypeIsDynamicDim(mlirValueGetType(tensor), d))
      return true;
  return false;
}

static void copy_operand(rd_ir *ir, MlirOperation call, int operand) {
  rd_builder at = rd_before(ir, call);
  MlirValue view = rd_operand(call, operand);
  rd_attributes attributes =
      RD_ATTRIBUTES({"operandSegmentSizes", rd_segments_attribute(ir, RD_INTEGERS(0, 1, 0))});
  rd_op_spec copy = {"bufferization.alloc_tensor", RD_VALUES(view),
                     RD_TYPES(mlirValueGetType(view)), attributes, 0};
  mlirOperationSetOperand(call, operand, rd_result(rd_build(&at, copy), 0));
}

void rd_copy_views_for_calls(rd_ir *ir, MlirOperation function) {
  rd_ops ops = rd_nested_ops(ir, function);
  rd_map views = {.arena = ir->arena};
  for (bool grew = true; grew;) {
    grew = false;
    for (int i = 0; i < ops.count; i++)
      grew |= hands_on_view(&views, ops.items[i]) && spread(ir, &views, ops.items[i]);
  }
  for (const MlirOperation *op = ops.items; op < ops.items + ops.count; op++)
    for (int i = 0; rd_op_is(*op, "func.call") && i < mlirOperationGetNumOperands(*op); i++)
      if (rd_map_get(&views, rd_operand(*op, i).ptr) && has_unknown_stride(rd_operand(*op, i)))
        copy_operand(ir, *op, i);
}
