/* An output that is cropped comes back into its tensor by a redist.paste. */
#include "dialect/crops.h"

#include "ir/generic.h"
#include "ir/shapes.h"
#include "redist/layout.h"

static int access_count(const rd_generic *generic) {
  return generic->input_count + generic->output_count;
}

/* An operand with a dimension that is just the loop, of a known extent if there is one; or null. */
static MlirValue find_range(const rd_generic *generic, int loop, int *dim) {
  MlirValue found = {NULL};
  for (const rd_access *access = generic->accesses;
       access < generic->accesses + access_count(generic); access++)
    for (int d = 0; d < access->dim_count; d++)
      if (access->subscripts[d].loop == loop &&
          (mlirValueIsNull(found) || mlirShapedTypeIsDynamicDim(mlirValueGetType(found), *dim))) {
        found = access->value;
        *dim = d;
      }
  return found;
}

/* The loop that the subscript equals without spanning its dimension, or -1. */
static int cropping_loop(const rd_subscript *subscript, int loop_count) {
  int found = -1;
  if (!subscript->linear || subscript->loop >= 0 || subscript->offset != 0)
    return -1;
  for (int loop = 0; loop < loop_count; loop++) {
    if (subscript->strides[loop] != 0 && (subscript->strides[loop] != 1 || found >= 0))
      return -1;
    found = subscript->strides[loop] ? loop : found;
  }
  return found;
}

static MlirValue result_of_output(MlirOperation op, int operand) {
  int result = operand - (int)(mlirOperationGetNumOperands(op) - mlirOperationGetNumResults(op));
  return result < 0 ? (MlirValue){NULL} : rd_result(op, result);
}

static void paste_result(rd_ir *ir, MlirValue result, MlirValue into, MlirType part) {
  rd_builder builder = rd_after(ir, rd_producer(result));
  MlirValue pasted =
      rd_build_value(&builder, "redist.paste", mlirValueGetType(into), RD_VALUES(into, into));
  mlirValueReplaceAllUsesOfWith(result, pasted);
  mlirOperationSetOperand(rd_producer(pasted), 1, result);
  mlirValueSetType(result, part);
}

static void restore_crop(rd_ir *ir, MlirOperation op, const rd_generic *generic, int operand) {
  const rd_access *access = &generic->accesses[operand];
  rd_builder builder = rd_before(ir, op);
  rd_values operands = RD_VALUES(access->value);
  rd_integers shape = {0}, dimensions = {0};
  rd_subscript *subscripts = NULL;
  for (int d = 0; d < access->dim_count; d++) {
    int loop = cropping_loop(&access->subscripts[d], generic->loop_count), dim = 0;
    if (loop < 0)
      continue;
    if (!subscripts) {
      subscripts = RD_COPY(ir->arena, rd_subscript, access->subscripts, access->dim_count);
      shape = rd_shape(ir, mlirValueGetType(access->value));
    }
    subscripts[d].expression = mlirAffineDimExprGet(ir->context, loop);
    MlirValue range = find_range(generic, loop, &dim);
    shape.items[d] = mlirShapedTypeGetDimSize(mlirValueGetType(range), dim);
    RD_PUSH(ir->arena, &dimensions, d);
    if (shape.items[d] == REDIST_DYNAMIC)
      RD_PUSH(ir->arena, &operands, rd_build_dim(&builder, range, dim));
  }
  if (!subscripts)
    return;
  MlirType type = rd_tensor_type(shape, rd_element_type(mlirValueGetType(access->value)));
  rd_op_spec crop = {"redist.crop", operands, RD_TYPES(type),
                     RD_ATTRIBUTES({"dimensions", rd_integers_attribute(ir, dimensions)}), 0};
  rd_set_access(ir, op, operand,
                (rd_access){rd_result(rd_build(&builder, crop), 0), access->dim_count, subscripts});
  if (!mlirValueIsNull(result_of_output(op, operand)))
    paste_result(ir, result_of_output(op, operand), access->value, type);
}

void rd_restore_crops(rd_ir *ir, MlirOperation module) {
  rd_ops ops = rd_nested_ops(ir, module);
  for (const MlirOperation *op = ops.items; op < ops.items + ops.count; op++) {
    if (!rd_op_is(*op, "linalg.generic"))
      continue;
    rd_generic generic = rd_generic_read(ir, *op);
    for (int i = 0; i < access_count(&generic); i++)
      restore_crop(ir, *op, &generic, i);
  }
}

static bool check_crop(rd_ir *ir, MlirOperation crop) {
  MlirType from = mlirValueGetType(rd_operand(crop, 0)), to = mlirValueGetType(rd_result(crop, 0));
  rd_integers whole = rd_shape(ir, from), part = rd_shape(ir, to);
  rd_integers dimensions = rd_integers_of(ir, rd_attribute(crop, "dimensions"));
  bool fits =
      whole.count == part.count && mlirTypeEqual(rd_element_type(from), rd_element_type(to));
  int listed = 0, sizes = 0;
  for (int d = 0; fits && d < part.count; d++) {
    bool is_cropped = rd_is_listed(dimensions, d);
    listed += is_cropped;
    sizes += is_cropped && part.items[d] == REDIST_DYNAMIC;
    fits = is_cropped ? whole.items[d] == REDIST_DYNAMIC || part.items[d] <= whole.items[d]
                      : part.items[d] == whole.items[d];
  }
  return (fits && listed == dimensions.count && mlirOperationGetNumOperands(crop) == 1 + sizes) ||
         rd_op_error(ir, crop,
                     "redist.crop may only shorten its `dimensions`, and takes a size for each of "
                     "those that becomes `?`");
}

/* False unless the result goes straight back into the tensor that its output was cropped from. */
static bool fold_paste(MlirValue result, MlirValue whole) {
  MlirOperation paste = rd_only_user(result);
  if (!rd_op_is(paste, "redist.paste") || !mlirValueEqual(rd_operand(paste, 0), whole))
    return false;
  mlirValueSetType(result, mlirValueGetType(whole));
  mlirValueReplaceAllUsesOfWith(rd_result(paste, 0), result);
  return true;
}

static void fold_crop(rd_ir *ir, MlirOperation op, int operand) {
  MlirOperation crop = rd_producer(rd_operand(op, operand));
  if (!rd_op_is(crop, "redist.crop") || !check_crop(ir, crop))
    return;
  rd_generic generic = rd_generic_read(ir, op);
  rd_access access = generic.accesses[operand];
  rd_subscript *subscripts = RD_COPY(ir->arena, rd_subscript, access.subscripts, access.dim_count);
  rd_integers dimensions = rd_integers_of(ir, rd_attribute(crop, "dimensions"));
  for (int d = 0; d < access.dim_count; d++)
    if (subscripts[d].loop >= 0 && rd_is_listed(dimensions, d))
      subscripts[d] = rd_inner_subscript(ir, generic.loop_count, subscripts[d].strides, 0);
  rd_access *accesses = RD_COPY(ir->arena, rd_access, generic.accesses, access_count(&generic));
  accesses[operand] = (rd_access){rd_operand(crop, 0), access.dim_count, subscripts};
  generic.accesses = accesses;
  for (int loop = 0, dim = 0; loop < generic.loop_count; loop++)
    if (mlirValueIsNull(find_range(&generic, loop, &dim))) {
      rd_op_error(ir, op, "loop %d needs a dimension that is not cropped, to give its length",
                  loop);
      return;
    }
  MlirValue result = result_of_output(op, operand);
  if (mlirValueIsNull(result) || fold_paste(result, rd_operand(crop, 0)))
    rd_set_access(ir, op, operand, accesses[operand]);
}

static bool is_view(MlirOperation op) {
  return rd_op_is(op, "redist.crop") || rd_op_is(op, "redist.paste");
}

static bool only_gives_a_size(MlirOperation op) {
  return rd_op_is(op, "tensor.dim") || rd_op_is(op, "arith.constant");
}

/* Backwards, so that the sizes of a crop follow it. */
static void remove_views(rd_ir *ir, rd_ops ops) {
  rd_map operands = {.arena = ir->arena};
  for (int i = ops.count - 1; i >= 0; i--) {
    MlirOperation op = ops.items[i];
    if (!is_view(op) && !(only_gives_a_size(op) && rd_map_get(&operands, op.ptr)))
      continue;
    if (rd_is_used(rd_result(op, 0))) {
      if (is_view(op) && ir->error_count == 0)
        rd_op_error(ir, op,
                    "a redist.crop must be an operand of a linalg.generic, and a redist.paste must "
                    "be the only user of the result that such an operand gives");
      continue;
    }
    for (int k = rd_op_is(op, "redist.paste") ? 2 : 1; k < mlirOperationGetNumOperands(op); k++)
      if (!mlirValueIsABlockArgument(rd_operand(op, k)))
        rd_map_put(&operands, rd_producer(rd_operand(op, k)).ptr, &operands);
    mlirOperationDestroy(op);
  }
}

bool rd_fold_crops(rd_ir *ir, MlirOperation module) {
  int errors = ir->error_count;
  rd_ops ops = rd_nested_ops(ir, module);
  for (const MlirOperation *op = ops.items; op < ops.items + ops.count; op++)
    for (int i = 0; rd_op_is(*op, "linalg.generic") && i < mlirOperationGetNumOperands(*op); i++)
      fold_crop(ir, *op, i);
  remove_views(ir, ops);
  return ir->error_count == errors;
}
