/* The first large step of a trip has no work to hide behind. If it depends on nothing but the
 * index, as a layer's weights do, the trip before it makes it:
 *
 *   for %i {                        %first = all_gather %w[0]
 *     %a = all_gather %w[%i]        for %i, %a = %first {
 *     %y = %x @ %a            ->      %y = %x @ %a
 *   }                                 yield all_gather %w[%i + 1] {redist.ahead}
 *                                   }
 */
#include "ir/manual.h"
#include "ir/rewrites.h"
#include "ir/slices.h"
#include "schedule/form/ahead.h"
#include "schedule/form/attributes.h"
#include "schedule/form/generics.h"
#include "schedule/passes/passes.h"
#include "schedule/passes/work.h"

/* With fewer points for each cell that travels, a trip hides too little to pay for a second tile.
 */
enum { LEAST_POINTS_A_CELL = 32 };

/* Null unless enough work follows it. */
static MlirOperation leading_step(rd_ir *ir, MlirBlock body) {
  rd_ops ops = rd_block_ops(ir, body);
  int at = 0;
  while (at < ops.count && !rd_is_large_step(ir, ops.items[at]))
    at++;
  double points = 0;
  for (int i = at + 1; i < ops.count; i++) {
    if (!rd_op_is(ops.items[i], "linalg.generic") || rd_is_light(ir, ops.items[i]))
      continue;
    rd_generic generic = rd_generic_read(ir, ops.items[i]);
    points += rd_typical_points(ir, &generic);
    if (points >= LEAST_POINTS_A_CELL * rd_typical_cells(ir, rd_result(ops.items[at], 0)))
      return ops.items[at];
  }
  return (MlirOperation){NULL};
}

static bool needs_only_index(rd_ir *ir, MlirBlock body, const rd_block_slice *slice) {
  for (int i = 1; i < mlirBlockGetNumArguments(body); i++)
    if (rd_slice_needs(slice, mlirBlockGetArgument(body, i)))
      return false;
  for (int i = 0; i + 1 < slice->ops.count; i++)
    if (!rd_is_light(ir, slice->ops.items[i]))
      return false;
  return rd_slice_needs(slice, mlirBlockGetArgument(body, 0));
}

static MlirValue fetch(rd_builder *builder, MlirBlock body, rd_ops ops, MlirValue index) {
  rd_map copies = {.arena = builder->ir->arena};
  rd_map_put(&copies, mlirBlockGetArgument(body, 0).ptr, index.ptr);
  rd_copy_ops(builder, ops, &copies);
  return rd_copy_of(&copies, rd_result(ops.items[ops.count - 1], 0));
}

/* The last trip makes the step's operand for itself again, which is sure to exist. */
static MlirValue next_index(rd_builder *builder, MlirOperation loop) {
  MlirValue index = mlirBlockGetArgument(rd_body(loop, 0), 0);
  MlirValue last = rd_build_integer(builder, mlirValueGetType(index), rd_last_index(loop));
  MlirValue is_last = rd_build_compare(builder, "eq", index, last);
  MlirValue next = rd_build_binary(builder, "arith.addi", index, rd_operand(loop, 2));
  return rd_build_select(builder, is_last, index, next);
}

/* Replaces the loop by one that carries a further tile. Gives its argument. */
static MlirValue carry(rd_ir *ir, MlirOperation loop, MlirValue first, MlirValue next) {
  MlirBlock body = rd_body(loop, 0);
  MlirOperation yield = mlirBlockGetTerminator(body);
  rd_values yielded = rd_operands(ir, yield), operands = rd_operands(ir, loop);
  RD_PUSH(ir->arena, &yielded, next);
  RD_PUSH(ir->arena, &operands, first);
  mlirOperationSetOperands(yield, yielded.count, yielded.items);
  rd_op_spec spec = {"scf.for", operands, rd_types_of(ir, yielded), .region_count = 1};
  rd_builder builder = rd_before(ir, loop);
  MlirOperation longer = rd_build(&builder, spec);
  for (intptr_t i = 0; i < mlirOperationGetNumDiscardableAttributes(loop); i++) {
    MlirNamedAttribute named = mlirOperationGetDiscardableAttribute(loop, i);
    mlirOperationSetDiscardableAttributeByName(longer, mlirIdentifierStr(named.name),
                                               named.attribute);
  }
  mlirRegionTakeBody(mlirOperationGetRegion(longer, 0), mlirOperationGetRegion(loop, 0));
  rd_values results = rd_results(ir, longer);
  results.count--;
  rd_replace(loop, results);
  return mlirBlockAddArgument(body, mlirValueGetType(first), builder.location);
}

static void prefetch(rd_ir *ir, MlirOperation loop) {
  MlirBlock body = rd_body(loop, 0);
  MlirOperation step = leading_step(ir, body);
  if (mlirOperationIsNull(step))
    return;
  rd_block_slice slice = rd_backward_slice(ir, body, RD_VALUES(rd_result(step, 0)));
  if (!needs_only_index(ir, body, &slice))
    return;
  rd_builder outside = rd_before(ir, loop), inside = rd_before(ir, mlirBlockGetTerminator(body));
  MlirValue first = fetch(&outside, body, slice.ops, rd_operand(loop, 0));
  MlirValue next = fetch(&inside, body, slice.ops, next_index(&inside, loop));
  rd_set_attribute(rd_producer(next), RD_AHEAD, mlirUnitAttrGet(ir->context));
  rd_replace(step, RD_VALUES(carry(ir, loop, first, next)));
}

void rd_prefetch(rd_ir *ir, MlirOperation function, const rd_effort *effort) {
  rd_ops ops = rd_nested_ops(ir, function), loops = {0};
  for (int i = 0; effort->overlaps && i < ops.count; i++)
    if (rd_last_index(ops.items[i]) >= 0 && !rd_has_attribute(ops.items[i], RD_RANKS_MARK))
      RD_PUSH(ir->arena, &loops, ops.items[i]);
  for (int i = 0; i < loops.count; i++)
    prefetch(ir, loops.items[i]);
  if (loops.count > 0)
    rd_remove_dead_ops(ir, function);
}
