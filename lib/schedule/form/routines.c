#include "schedule/form/routines.h"

#include "dialect/routed.h"
#include "layout/compare.h"
#include "runtime/routed/room.h"

static bool is_sort(MlirOperation op) {
  return rd_op_is(op, "redist.sort") || rd_op_is(op, "redist.routed_sort");
}

bool rd_is_routine(MlirOperation op) {
  return is_sort(op) || rd_is_routed(op);
}

static void add_constants(rd_ir *ir, rd_routine *routine, rd_integers more) {
  for (int i = 0; i < more.count; i++)
    RD_PUSH(ir->arena, &routine->constants, more.items[i]);
}

static void add_function(rd_ir *ir, rd_routine *routine, MlirAttribute symbol, bool orders) {
  RD_PUSH(ir->arena, &routine->functions, (rd_routine_function){symbol, orders});
}

static const redist_layout *layout_of(rd_ir *ir, MlirOperation op, MlirValue tile) {
  return rd_layout_of_type(ir, op, mlirValueGetType(tile));
}

static int64_t size_of(rd_ir *ir, MlirOperation op, MlirValue tile) {
  return rd_element_of_type(ir, op, mlirValueGetType(tile))->size;
}

static rt_sort_shape sort_shape(rd_ir *ir, MlirOperation op) {
  rt_sort_shape shape = {(int)rd_integer_of(rd_attribute(op, "dimension"), 0),
                         (int)mlirOperationGetNumOperands(op),
                         rd_integers_of(ir, rd_attribute(op, "key_operands")).count, 0,
                         rd_integer_of(rd_attribute(op, "needed"), 0)};
  for (int c = 0; c < shape.column_count; c++)
    shape.cell_bytes += size_of(ir, op, rd_operand(op, c));
  return shape;
}

static void describe_sort(rd_ir *ir, MlirOperation op, rd_routine *routine) {
  rt_sort_shape shape = sort_shape(ir, op);
  routine->header = routine->group ? "kernels/sort/routed.h" : "kernels/sort/local.h";
  add_constants(ir, routine, RD_INTEGERS(shape.dim, shape.needed, shape.key_count));
  add_constants(ir, routine, rd_integers_of(ir, rd_attribute(op, "key_operands")));
  for (int k = 0; k < shape.key_count; k++)
    add_function(ir, routine, mlirArrayAttrGetElement(rd_attribute(op, "keys"), k), false);
  if (shape.key_count == 0)
    add_function(ir, routine, rd_attribute(op, "comparator"), true);
}

static rt_errand errand_of(MlirOperation op) {
  return rd_op_is(op, "redist.routed_lookup")      ? RT_ASKS
         : rd_has_attribute(op, RD_ANY_ORDER_MARK) ? RT_TELLS
                                                   : RT_TELLS_IN_TURN;
}

static void describe_rows(rd_ir *ir, MlirOperation op, rd_routine *routine) {
  rd_indexing indexing = rd_indexing_of(ir, op);
  routine->header = "runtime/routed/rows.h";
  routine->updates = errand_of(op) != RT_ASKS;
  routine->reads.items += routine->updates;
  routine->reads.count -= routine->updates;
  add_constants(ir, routine, RD_INTEGERS(errand_of(op), rd_row_dims(ir, &indexing)));
  add_constants(ir, routine, indexing.dimensions);
  add_constants(ir, routine, RD_INTEGERS(indexing.index_dimensions.count));
  add_constants(ir, routine, indexing.index_dimensions);
  add_function(ir, routine, rd_attribute(op, "combiner"), false);
}

rd_routine rd_routine_of(rd_ir *ir, MlirOperation op) {
  rd_routine routine = {.name = rd_op_name(ir, op) + sizeof "redist",
                        .reads = rd_operands(ir, op),
                        .group = rd_is_routed(op) ? rd_routed_group(ir, op) : NULL};
  if (is_sort(op)) {
    describe_sort(ir, op, &routine);
  } else if (rd_op_is(op, "redist.routed_search")) {
    routine.header = "runtime/routed/search.h";
    add_function(ir, &routine, rd_attribute(op, "comparator"), false);
  } else {
    describe_rows(ir, op, &routine);
  }
  return routine;
}

static int64_t common_bytes(rd_ir *ir, MlirOperation op, int64_t members, bool is_limited) {
  MlirValue first = rd_operand(op, 0);
  if (is_sort(op))
    return rt_sort_room_for(layout_of(ir, op, first), sort_shape(ir, op), is_limited).bytes;
  if (rd_op_is(op, "redist.routed_search"))
    return rt_search_room(layout_of(ir, op, rd_operand(op, 1)), layout_of(ir, op, first),
                          size_of(ir, op, first), size_of(ir, op, rd_result(op, 0)), is_limited)
        .bytes;
  rd_indexing indexing = rd_indexing_of(ir, op);
  return rt_rows_room(errand_of(op), layout_of(ir, op, first), layout_of(ir, op, indexing.values),
                      rd_row_dims(ir, &indexing), size_of(ir, op, first), members, is_limited)
      .bytes;
}

rd_routine_bytes rd_bytes_of_routine(rd_ir *ir, MlirOperation op, bool is_limited) {
  int operands = (int)mlirOperationGetNumOperands(op);
  for (int i = 0; i <= operands; i++)
    if (!rd_layout_is_static(
            layout_of(ir, op, i < operands ? rd_operand(op, i) : rd_result(op, 0))))
      return (rd_routine_bytes){-1, -1};
  int64_t columns = operands + layout_of(ir, op, rd_operand(op, 0))->dim_count + 1;
  rd_routine_bytes bytes = {0, (columns + 1) * RT_COLUMN_BYTES};
  int64_t members = 1;
  if (rd_is_routed(op)) {
    members = redist_block_count(rd_routed_group(ir, op), 0);
    bytes.own += RT_ROUTED_STATE_BYTES + members * RT_MEMBER_BYTES;
  }
  /* A path from the root to each block's border has a fork and a leaf at each level. */
  if (rd_op_is(op, "redist.routed_search"))
    bytes.own += 2 * members * RT_NODE_BYTES *
                 rt_bit_length((uint64_t)layout_of(ir, op, rd_operand(op, 1))->dims->extent);
  bytes.common = common_bytes(ir, op, members, is_limited);
  return bytes;
}
