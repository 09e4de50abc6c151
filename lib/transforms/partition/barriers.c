/* Propagation shares one gather among all its readers, also through a barrier. But a barrier asks
 * that what follows it be made again, and not kept:
 *
 *   %g = all_gather %w             %g = all_gather %w
 *   ...                     ->     ...
 *   %b = barrier %g                %b = all_gather (barrier %w)
 */
#include "transforms/partition/barriers.h"

#include "dialect/dialect.h"
#include "ir/layouts.h"
#include "ir/rewrites.h"
#include "layout/compare.h"

static int64_t cells_of(rd_ir *ir, MlirOperation op, MlirValue tile) {
  const redist_layout *layout = rd_layout_of_type(ir, op, mlirValueGetType(tile));
  return rd_layout_is_static(layout) ? rd_largest_tile(layout) : -1;
}

static bool enlarges(rd_ir *ir, MlirOperation op) {
  redist_step_kind kind;
  if (!rd_is_step(op, &kind) || mlirOperationGetNumOperands(op) != 1)
    return false;
  int64_t before = cells_of(ir, op, rd_operand(op, 0));
  return kind == REDIST_STEP_ALL_GATHER ||
         (before > 0 && cells_of(ir, op, rd_result(op, 0)) / before >= 2);
}

void rd_gather_after_barriers(rd_ir *ir, MlirOperation function) {
  rd_ops ops = rd_nested_ops(ir, function);
  for (const MlirOperation *op = ops.items; op < ops.items + ops.count; op++)
    while (rd_op_is(*op, "redist.barrier")) {
      MlirValue held = rd_result(*op, 0);
      MlirOperation step = rd_producer(rd_operand(*op, 0));
      if (!enlarges(ir, step) ||
          !mlirBlockEqual(mlirOperationGetBlock(step), mlirOperationGetBlock(*op)))
        break;
      MlirOperation again = mlirOperationClone(step);
      rd_builder builder = rd_after(ir, *op);
      rd_insert(&builder, again);
      mlirValueReplaceAllUsesOfWith(held, rd_result(again, 0));
      mlirOperationSetOperand(*op, 0, rd_operand(step, 0));
      mlirValueSetType(held, mlirValueGetType(rd_operand(step, 0)));
      mlirOperationSetOperand(again, 0, held);
    }
  rd_remove_dead_ops(ir, function);
}
