/* Reading a function's schedule. Each part is checked before the next relies on it. */
#include "schedule/verify.h"

#include "dialect/dialect.h"
#include "schedule/form/ahead.h"
#include "schedule/form/bands.h"
#include "schedule/form/inserts.h"
#include "schedule/form/interiors.h"
#include "schedule/form/loads.h"
#include "schedule/form/loops.h"
#include "schedule/form/ops.h"
#include "schedule/form/products.h"
#include "schedule/form/strips.h"
#include "schedule/form/trees.h"
#include "schedule/memory/buffers.h"
#include "schedule/memory/homes.h"
#include "schedule/memory/ports.h"
#include "schedule/memory/workspace.h"
#include "support/checked.h"

static void deepen(rd_ir *ir, rd_map *depths, MlirValue tile, int depth) {
  const int *known = rd_map_get(depths, tile.ptr);
  if (!known || *known < depth)
    rd_map_put(depths, tile.ptr, RD_COPY(ir->arena, int, &depth, 1));
}

/* `depths` has, for each tile, the depth of the fused readers above it. */
static bool check_fusion(rd_ir *ir, MlirOperation op, const rd_generic *generic, rd_map *depths) {
  const int *above = rd_map_get(depths, rd_result(op, 0).ptr);
  bool fused = rd_has_attribute(op, RD_FUSED);
  if (fused && !rd_can_fuse(ir, op, generic))
    return rd_op_error(ir, op, RD_FUSED " needs a map or a short reduction, with one output");
  if (fused && !above)
    return true;
  if (fused && *above >= RD_MAX_FUSED_DEPTH)
    return rd_op_error(ir, op, RD_FUSED " ops are too deep here: store this one");
  int depth = fused ? *above + 1 : 0;
  const rd_use *uses = rd_uses_of(ir, op);
  for (int i = 0; i < mlirOperationGetNumOperands(op); i++)
    if (uses[i] == RD_USE_CELLS)
      deepen(ir, depths, rd_operand(op, i), depth + rd_depth_of(&generic->accesses[i]));
  rd_ops lookups = rd_lookups_in(ir, op);
  for (int i = 0; i < lookups.count; i++)
    deepen(ir, depths, rd_operand(lookups.items[i], 0), depth);
  return true;
}

static bool check_generic(rd_ir *ir, MlirOperation op, rd_map *depths) {
  rd_generic generic = rd_generic_read(ir, op);
  for (int loop = 0, dim = 0; loop < generic.loop_count; loop++)
    if (!rd_loop_range(&generic, loop, &dim))
      return rd_op_error(ir, op, "loop %d has no range: no subscript is just d%d", loop, loop);
  return rd_check_product(ir, op, &generic) && rd_check_loop_order(ir, op, &generic) &&
         check_fusion(ir, op, &generic, depths);
}

static void check_start(rd_ir *ir, MlirOperation op) {
  enum { LAST_CHANNEL = 3 };
  redist_step_kind kind;
  int64_t channel = rd_integer_of(rd_attribute(op, RD_CHANNEL), 0);
  if (!rd_is_step(op, &kind) || mlirOperationGetNumOperands(op) != 1 || channel < 1 ||
      channel > LAST_CHANNEL) {
    rd_op_error(ir, op, RD_CHANNEL " must be from 1 to %d, on a step of one operand", LAST_CHANNEL);
    return;
  }
  MlirOperation wait = rd_only_user(rd_result(op, 0));
  if (!rd_op_is(wait, "redist.wait") ||
      !mlirBlockEqual(mlirOperationGetBlock(op), mlirOperationGetBlock(wait)))
    rd_op_error(ir, op, "the only user of a started step must be a redist.wait in its block");
  else if (rd_has_attribute(op, RD_CLEAR_EDGES) && !rd_is_put_off(ir, wait))
    rd_op_error(ir, op, "a started step that clears edges needs a kernel with " RD_INTERIOR);
}

static void check_op(rd_ir *ir, MlirOperation op, rd_map *depths) {
  rd_storage storage = rd_rule_of(op).storage;
  if (rd_has_attribute(op, RD_CHANNEL))
    check_start(ir, op);
  if (rd_has_attribute(op, RD_AHEAD))
    rd_check_ahead(ir, op);
  if (rd_op_is(op, "redist.wait") &&
      (mlirValueIsABlockArgument(rd_operand(op, 0)) ||
       !rd_has_attribute(rd_producer(rd_operand(op, 0)), RD_CHANNEL)))
    rd_op_error(ir, op, "redist.wait needs the result of a step with " RD_CHANNEL);
  if (rd_inserts_by_kernel(ir, op))
    deepen(ir, depths, rd_operand(op, 1), 0);
  if (storage == RD_COMPUTES)
    check_generic(ir, op, depths);
  else if (rd_has_attribute(op, RD_FUSED))
    rd_op_error(ir, op, "only a linalg.generic can be " RD_FUSED);
  else if (storage < RD_ENCLOSES && mlirOperationGetNumRegions(op) > 0)
    rd_op_error(ir, op, "cannot translate '%s'", rd_op_name(ir, op));
}

rd_schedule *rd_read_schedule(rd_ir *ir, MlirOperation function, rd_progress progress) {
  int errors = ir->error_count;
  MlirOperation last = mlirBlockGetTerminator(rd_body(function, 0));
  if (!rd_op_is(last, "func.return"))
    rd_op_error(ir, last, "a function must end in func.return");
  rd_map depths = {.arena = ir->arena};
  rd_ops ops = rd_nested_ops(ir, function);
  for (int i = ops.count - 1; i >= 0; i--)
    check_op(ir, ops.items[i], &depths);
  rd_schedule *schedule = ir->error_count == errors ? rd_read_tiles(ir, function) : NULL;
  if (!schedule || !rd_read_strips(schedule))
    return NULL;
  for (int i = 0; i < ops.count; i++) {
    if (rd_has_attribute(ops.items[i], RD_ARRIVING) || rd_has_attribute(ops.items[i], RD_LEAVING))
      rd_check_bands(schedule, ops.items[i]);
    if (rd_has_attribute(ops.items[i], RD_INTERIOR))
      rd_check_interior(schedule, ops.items[i]);
  }
  rd_tree_form tree;
  for (int i = 0; i < ops.count; i++)
    if (rd_op_is(ops.items[i], "linalg.generic") && rd_has_attribute(ops.items[i], "redist.tree"))
      rd_read_tree(schedule, ops.items[i], &tree);
  if (ir->error_count > errors || (progress >= RD_WITH_BUFFERS && !rd_read_buffers(schedule)))
    return NULL;
  if (progress < RD_WITH_HOMES)
    return schedule;
  if (!rd_read_homes(schedule))
    return NULL;
  rd_find_port_times(schedule);
  rd_measure_schedule(schedule);
  return schedule;
}
