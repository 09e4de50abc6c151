/* A tensor has one layout, and so one shape, on every trip. Trips that differ get their own ops. */
#include "import/loops/peel.h"

#include "import/loops/trips.h"
#include "import/tensor/lowering.h"
#include "support/checked.h"

enum { MAX_UNROLLED_OPS = 50000 };

static void mark_if(rd_map *marked, bool holds, rd_values values) {
  for (int i = 0; holds && i < values.count; i++)
    rd_map_put(marked, values.items[i].ptr, marked);
}

static bool any_marked(const rd_map *marked, rd_values values) {
  for (int i = 0; i < values.count; i++)
    if (rd_map_get(marked, values.items[i].ptr))
      return true;
  return false;
}

/* The operands that decide the shape of the op's result. */
static rd_values extent_operands(rd_ir *ir, MlirOperation op) {
  if (mlirOperationGetNumResults(op) != 1 || !rd_op_in_dialect(op, "tensor") ||
      !rd_is_tensor(rd_result(op, 0)) || rd_op_is(op, "tensor.insert_slice") ||
      rd_op_is(op, "tensor.insert") ||
      mlirShapedTypeHasStaticShape(mlirValueGetType(rd_result(op, 0))))
    return (rd_values){0};
  if (!rd_op_is(op, "tensor.extract_slice"))
    return rd_operands(ir, op);
  rd_slice slice = rd_slice_of(ir, op);
  rd_values sizes = {0};
  for (int d = 0; d < slice.dim_count; d++)
    if (!mlirValueIsNull(slice.sizes[d].value))
      RD_PUSH(ir->arena, &sizes, slice.sizes[d].value);
  return sizes;
}

/* `counted` has the scalars that follow from the counter, and gains those in the block. */
static bool extent_follows_counter(rd_ir *ir, MlirBlock block, rd_map *counted) {
  rd_ops ops = mlirBlockIsNull(block) ? (rd_ops){0} : rd_block_ops(ir, block);
  for (int i = 0; i < ops.count; i++) {
    MlirOperation op = ops.items[i];
    if (any_marked(counted, extent_operands(ir, op)))
      return true;
    bool follows = any_marked(counted, rd_operands(ir, op));
    mark_if(counted, follows && rd_op_in_dialect(op, "arith"), rd_results(ir, op));
    if (rd_op_is(op, "scf.for"))
      mark_if(counted, follows, RD_VALUES(mlirBlockGetArgument(rd_body(op, 0), 0)));
    for (int r = 0; r < mlirOperationGetNumRegions(op); r++)
      if (extent_follows_counter(ir, rd_body(op, r), counted))
        return true;
  }
  return false;
}

static void hoist_indices(const rd_trips *trips) {
  rd_ops ops = rd_block_ops(trips->ir, trips->body);
  for (int i = 0; i < ops.count; i++) {
    MlirOperation op = ops.items[i];
    bool hoists = rd_op_in_dialect(op, "arith") || rd_op_is(op, "tensor.dim");
    for (int k = 0; hoists && k < mlirOperationGetNumOperands(op); k++)
      hoists = !mlirBlockEqual(rd_defining_block(rd_operand(op, k)), trips->body);
    if (hoists)
      mlirOperationMoveBefore(op, trips->op);
  }
}

static bool is_made_in_body(const rd_trips *trips, rd_sum sum) {
  for (int i = 0; i < sum.terms.count; i++)
    for (int f = 0; f < 2 && !mlirValueIsNull(sum.terms.items[i].factors[f]); f++)
      if (mlirBlockEqual(rd_defining_block(sum.terms.items[i].factors[f]), trips->body))
        return true;
  return false;
}

/* Runs the loop's first trips, up to `end` and with tiles of this size, in a copy before it. */
static void split_off(rd_builder *builder, MlirOperation loop, MlirValue end, MlirValue size) {
  MlirOperation copy = mlirOperationClone(loop);
  rd_insert(builder, copy);
  rd_values sizes = rd_trips_of(builder->ir, copy).sizes;
  for (int i = 0; i < sizes.count; i++)
    mlirValueReplaceAllUsesOfWith(sizes.items[i], size);
  mlirOperationSetOperand(copy, RD_FOR_END, end);
  mlirOperationSetOperand(loop, RD_FOR_FIRST, end);
  for (int i = 0; i < mlirOperationGetNumResults(loop); i++)
    mlirOperationSetOperand(loop, RD_FOR_CARRIED + i, rd_result(copy, i));
}

/* Only a size that is kept from going below zero allows for empty tiles. */
static bool may_be_empty(const rd_trips *trips) {
  for (int i = 0; i < trips->sizes.count; i++)
    if (rd_op_is(rd_producer(trips->sizes.items[i]), "arith.maxsi"))
      return true;
  return false;
}

/* The full tiles, the one that is cut short, and the empty ones. */
static bool peel(const rd_trips *trips) {
  MlirOperation loop = trips->op;
  hoist_indices(trips);
  if (is_made_in_body(trips, trips->total) || is_made_in_body(trips, trips->length))
    return false;
  rd_builder at = rd_before(trips->ir, loop);
  MlirValue end = rd_operand(loop, RD_FOR_END), step = rd_operand(loop, RD_FOR_STEP);
  MlirValue total = rd_build_sum(&at, trips->total), length = rd_build_sum(&at, trips->length);
  MlirValue full = rd_build_binary(&at, "arith.divsi", total, length);
  MlirValue cut = rd_build_binary(&at, "arith.addi", rd_operand(loop, RD_FOR_FIRST),
                                  rd_build_binary(&at, "arith.muli", full, step));
  if (!trips->covers)
    cut = rd_build_binary(&at, "arith.minsi", cut, end);
  split_off(&at, loop, cut, length);
  MlirValue size = rd_build_binary(&at, "arith.remsi", total, length);
  if (may_be_empty(trips)) {
    cut = rd_build_binary(&at, "arith.minsi", rd_build_binary(&at, "arith.addi", cut, step), end);
    split_off(&at, loop, cut, size);
    size = rd_build_index(&at, 0);
  }
  for (int i = 0; i < trips->sizes.count; i++)
    mlirValueReplaceAllUsesOfWith(trips->sizes.items[i], size);
  return true;
}

/* Whether the loop runs over a remainder of a division by its step, as upstream's peeling leaves.
 */
static bool runs_at_most_once(const rd_trips *trips) {
  rd_ir *ir = trips->ir;
  rd_sum span = rd_sum_add(ir, trips->end, -1, trips->first);
  for (int i = 0; i < span.terms.count; i++) {
    MlirOperation op = rd_producer(span.terms.items[i].factors[0]);
    if ((!rd_op_is(op, "arith.floordivsi") && !rd_op_is(op, "arith.divsi")) ||
        !rd_sums_equal(ir, rd_sum_of(ir, rd_operand(op, 1)), trips->step))
      continue;
    rd_sum multiple;
    if (rd_sum_multiply(ir, rd_sum_of(ir, rd_result(op, 0)), trips->step, &multiple) &&
        rd_sums_equal(ir, rd_sum_add(ir, span, 1, multiple), rd_sum_of(ir, rd_operand(op, 0))))
      return true;
  }
  return false;
}

static bool unroll(const rd_trips *trips) {
  rd_ir *ir = trips->ir;
  if (trips->count < 0 ||
      rd_capped_product(trips->count, rd_nested_ops(ir, trips->op).count) > MAX_UNROLLED_OPS)
    return false;
  rd_builder at = rd_before(ir, trips->op);
  rd_values carried = rd_operands(ir, trips->op);
  carried = (rd_values){carried.items + RD_FOR_CARRIED, carried.count - RD_FOR_CARRIED, 0};
  for (int64_t trip = 0; trip < trips->count; trip++) {
    MlirOperation copy = mlirOperationClone(trips->op);
    MlirValue counter = rd_build_sum(&at, rd_sum_add(ir, trips->first, trip, trips->step));
    carried = rd_take_trip(&at, copy, counter, carried.items);
    mlirOperationDestroy(copy);
  }
  rd_replace(trips->op, carried);
  return true;
}

bool rd_fix_extents(rd_ir *ir, MlirOperation loop) {
  rd_map counted = {.arena = ir->arena};
  mark_if(&counted, true, RD_VALUES(mlirBlockGetArgument(rd_body(loop, 0), 0)));
  if (!extent_follows_counter(ir, rd_body(loop, 0), &counted))
    return false;
  rd_trips trips = rd_trips_of(ir, loop);
  if (runs_at_most_once(&trips)) {
    mlirValueReplaceAllUsesOfWith(trips.counter, rd_operand(loop, RD_FOR_FIRST));
    return true;
  }
  return (trips.sizes.count > 0 && peel(&trips)) || unroll(&trips);
}
