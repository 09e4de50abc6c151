/* A line that is looked up by the places that a sort has carried along may as well be carried along
 * itself, which is one trip for each cell and not two:
 *
 *   _, order = sort(x, iota);  y = t[order]    ->    _, order, y = sort(x, iota, t)
 */
#include "transforms/routing/sorted_lookups.h"

#include "ir/functions.h"
#include "ir/rewrites.h"
#include "ir/slices.h"
#include "transforms/analysis/cells.h"

static const MlirBlock anywhere = {NULL};

static bool is_line(rd_ir *ir, MlirValue tensor, int64_t extent) {
  rd_integers shape = rd_shape(ir, mlirValueGetType(tensor));
  return shape.count == 1 && shape.items[0] == extent;
}

static bool holds_places(rd_ir *ir, MlirValue tensor, int64_t extent) {
  MlirOperation index = rd_producer(rd_trace_index(ir, tensor, extent - 1, anywhere));
  return rd_op_is(index, "linalg.index") &&
         rd_is_cellwise(ir, mlirOperationGetParentOperation(index)) &&
         is_line(ir, rd_result(mlirOperationGetParentOperation(index), 0), extent);
}

static bool is_made_before(MlirValue value, MlirOperation op) {
  MlirOperation producer = rd_producer(value);
  return mlirBlockEqual(rd_defining_block(value), mlirOperationGetBlock(op)) &&
         (mlirOperationIsNull(producer) || mlirOperationIsBeforeInBlock(producer, op));
}

static MlirAttribute widened_comparator(rd_ir *ir, MlirOperation sort, MlirType element) {
  MlirBlock old = rd_body(rd_function_named(sort, rd_attribute(sort, "comparator")), 0);
  rd_values cells = rd_arguments(ir, old);
  rd_types types = rd_types_of(ir, cells);
  RD_PUSH(ir->arena, &types, element);
  RD_PUSH(ir->arena, &types, element);
  rd_scalar_definition function = rd_begin_scalar_function(ir, sort, "precedes", types);
  rd_map copies = {.arena = ir->arena};
  for (int i = 0; i < cells.count; i++)
    rd_map_put(&copies, cells.items[i].ptr, function.arguments.items[i].ptr);
  MlirValue answer = rd_operand(mlirBlockGetTerminator(old), 0);
  rd_copy_ops(&function.body, rd_backward_slice(ir, old, RD_VALUES(answer)).ops, &copies);
  return rd_end_scalar_function(&function, rd_copy_of(&copies, answer));
}

/* The table in the sort's order; null if it cannot be had. */
static MlirValue sorted_like(rd_ir *ir, MlirOperation sort, MlirValue table) {
  rd_values operands = rd_operands(ir, sort);
  for (int i = 0; i < operands.count; i++)
    if (mlirValueEqual(rd_trace_cell(ir, operands.items[i], anywhere),
                       rd_trace_cell(ir, table, anywhere)))
      return rd_result(sort, i);
  if (!is_made_before(table, sort) || rd_has_attribute(sort, "keys"))
    return (MlirValue){NULL};
  RD_PUSH(ir->arena, &operands, table);
  rd_builder at = rd_before(ir, sort);
  MlirAttribute comparator = widened_comparator(ir, sort, rd_element_type(mlirValueGetType(table)));
  MlirOperation wider =
      rd_build(&at, (rd_op_spec){"redist.sort", operands, rd_types_of(ir, operands),
                                 .attributes = RD_ATTRIBUTES({"dimension", rd_i64_attribute(ir, 0)},
                                                             {"comparator", comparator})});
  for (int i = 0; i + 1 < operands.count; i++)
    mlirValueReplaceAllUsesOfWith(rd_result(sort, i), rd_result(wider, i));
  return rd_result(wider, operands.count - 1);
}

static bool replace_if_sorted(rd_ir *ir, MlirOperation op) {
  MlirOperation lookup = rd_producer(rd_operand(mlirBlockGetTerminator(rd_body(op, 0)), 0));
  if (!rd_op_is(lookup, "tensor.extract") || mlirOperationGetNumOperands(lookup) != 2)
    return false;
  MlirValue table = rd_operand(lookup, 0);
  int64_t extent = rd_shape(ir, mlirValueGetType(table)).items[0];
  if (extent < 2 || !is_line(ir, rd_result(op, 0), extent) || !rd_is_cellwise(ir, op))
    return false;
  MlirValue order = rd_trace_index(ir, rd_operand(lookup, 1), extent - 1, anywhere);
  MlirOperation sort = rd_producer(order);
  if (!rd_op_is(sort, "redist.sort") || rd_has_attribute(sort, "needed") ||
      !is_line(ir, order, extent) ||
      !holds_places(ir, rd_operand(sort, (int)mlirOpResultGetResultNumber(order)), extent))
    return false;
  MlirValue sorted = sorted_like(ir, sort, table);
  if (!mlirValueIsNull(sorted))
    mlirValueReplaceAllUsesOfWith(rd_result(op, 0), sorted);
  return !mlirValueIsNull(sorted);
}

void rd_sort_lookups(rd_ir *ir, MlirOperation function) {
  rd_ops ops = rd_nested_ops(ir, function);
  bool found = false;
  for (int i = 0; i < ops.count; i++)
    found |= rd_op_is(ops.items[i], "linalg.generic") && replace_if_sorted(ir, ops.items[i]);
  if (found)
    rd_remove_dead_ops(ir, function);
}
