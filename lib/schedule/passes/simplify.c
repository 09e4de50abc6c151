/* Small rewrites that free the later passes: a constant of equal elements becomes a fill, which can
 * be fused, and no tile stays alive only because an op names it. */
#include "ir/rewrites.h"
#include "schedule/form/generics.h"
#include "schedule/passes/passes.h"

/* An output whose old values are not needed should not keep their producer alive. */
static void drop_unread_outputs(rd_ir *ir, MlirOperation op) {
  rd_generic generic = rd_generic_read(ir, op);
  if (rd_form_of(ir, op, &generic) != RD_FORM_MAP)
    return;
  rd_builder builder = rd_before(ir, op);
  for (int i = generic.input_count; i < generic.input_count + generic.output_count; i++)
    if (!rd_body_reads(op, i) && !rd_op_is(rd_producer(rd_operand(op, i)), "redist.empty"))
      mlirOperationSetOperand(op, i, rd_build_empty(&builder, mlirValueGetType(rd_operand(op, i))));
}

static bool only_yields_a_tile(rd_ir *ir, MlirBlock block) {
  rd_ops ops = rd_block_ops(ir, block);
  rd_values yielded = ops.count == 1 ? rd_operands(ir, ops.items[0]) : (rd_values){0};
  for (int i = 0; i < yielded.count; i++)
    if (rd_is_tensor(yielded.items[i]))
      return true;
  return false;
}

/* Only a tile's last reader may update it in place, so a branch that just passes it goes first. */
static void order_branches(rd_ir *ir, MlirOperation op) {
  if (!only_yields_a_tile(ir, rd_body(op, 1)))
    return;
  rd_builder builder = rd_before(ir, op);
  MlirValue condition = rd_operand(op, 0);
  MlirValue no = rd_build_integer(&builder, mlirValueGetType(condition), 0);
  mlirOperationSetOperand(op, 0, rd_build_compare(&builder, "eq", condition, no));
  MlirBlock blocks[] = {rd_body(op, 0), rd_body(op, 1)};
  for (int r = 0; r < 2; r++) {
    mlirBlockDetach(blocks[r]);
    mlirRegionAppendOwnedBlock(mlirOperationGetRegion(op, 1 - r), blocks[r]);
  }
}

void rd_simplify_tiles(rd_ir *ir, MlirOperation function, const rd_effort *effort) {
  (void)effort;
  rd_remove_dead_ops(ir, function);
  rd_rewrite_each(ir, function, "arith.constant", rd_replace_splat);
  rd_rewrite_each(ir, function, "linalg.generic", drop_unread_outputs);
  rd_rewrite_each(ir, function, "scf.if", order_branches);
}
