/* A forward flow to a fixed point. The axes that steer an op are kept under its first region. */
#include "ir/variation.h"

#include "ir/control.h"
#include "ir/generic.h"
#include "layout/compare.h"

typedef struct {
  rd_ir *ir;
  rd_variation *variation;
  MlirOperation op; /* Where errors go. */
  bool changed, failed;
} flow;

static rd_manual look_up(const rd_variation *variation, const void *key) {
  const rd_manual *known = rd_map_get(&variation->manuals, key);
  return known ? *known : (rd_manual){0};
}

rd_manual rd_value_variation(const rd_variation *variation, MlirValue value) {
  return look_up(variation, value.ptr);
}

rd_manual rd_op_variation(const rd_variation *variation, MlirOperation op) {
  return look_up(variation, op.ptr);
}

static const void *steering_key(MlirOperation op) {
  return mlirOperationGetRegion(op, 0).ptr;
}

rd_manual rd_steering_variation(const rd_variation *variation, MlirOperation control) {
  return look_up(variation, steering_key(control));
}

static rd_manual join(flow *self, rd_manual a, rd_manual b) {
  if (!a.axes || !b.axes)
    return a.axes ? a : b;
  if (a.mesh != b.mesh && !rd_mesh_equal(a.mesh, b.mesh) && !self->failed)
    self->failed = !rd_op_error(self->ir, self->op,
                                "this op mixes values of per-rank regions on different meshes");
  return (rd_manual){a.mesh, a.axes | b.axes};
}

static rd_manual raise_to(flow *self, const void *key, rd_manual least) {
  rd_manual old = look_up(self->variation, key), both = join(self, old, least);
  if (both.axes != old.axes) {
    rd_map_put(&self->variation->manuals, key, RD_COPY(self->ir->arena, rd_manual, &both, 1));
    self->changed = true;
  }
  return both;
}

static rd_manual of_operands(flow *self, MlirOperation op, int end) {
  rd_manual all = {0};
  for (int i = 0; i < end && i < mlirOperationGetNumOperands(op); i++)
    all = join(self, all, look_up(self->variation, rd_operand(op, i).ptr));
  return all;
}

/* The lists are paired from their ends, since a leading scalar may have no partner. */
static void pass_on(flow *self, MlirOperation from, rd_values to, rd_manual steering) {
  int count = (int)mlirOperationGetNumOperands(from);
  for (int i = 1; i <= to.count; i++) {
    rd_manual own =
        i <= count ? look_up(self->variation, rd_operand(from, count - i).ptr) : (rd_manual){0};
    raise_to(self, to.items[to.count - i].ptr, join(self, own, steering));
  }
}

static void visit_block(flow *self, MlirBlock block, rd_manual steering);

static void visit_control_flow(flow *self, MlirOperation op, rd_manual steering) {
  rd_ir *ir = self->ir;
  bool is_while = rd_op_is(op, "scf.while"), is_for = rd_op_is(op, "scf.for");
  int deciding = rd_deciding_values(ir, op).count;
  steering = raise_to(self, steering_key(op),
                      join(self, steering, of_operands(self, rd_decider(op), deciding)));
  rd_values first = rd_arguments(ir, rd_body(op, 0)), results = rd_results(ir, op);
  pass_on(self, op, first, steering);
  if (is_for)
    pass_on(self, op, results, steering);
  for (int r = 0; r < mlirOperationGetNumRegions(op) && !mlirBlockIsNull(rd_body(op, r)); r++) {
    visit_block(self, rd_body(op, r), steering);
    MlirOperation end = mlirBlockGetTerminator(rd_body(op, r));
    if (is_while && r == 0)
      pass_on(self, end, rd_arguments(ir, rd_body(op, 1)), steering);
    else
      pass_on(self, end, first, steering);
    if (!is_while || r == 0)
      pass_on(self, end, results, steering);
  }
}

static bool names_ranks(MlirOperation op) {
  return rd_op_is(op, "redist.to_local") || rd_op_is(op, "redist.to_global") ||
         rd_op_is(op, "redist.collective") || rd_op_is(op, "redist.instance");
}

static void visit_op(flow *self, MlirOperation op, rd_manual steering) {
  self->op = op;
  rd_manual all = join(self, steering, of_operands(self, op, INT32_MAX)), own = {0};
  if (rd_is_control_flow(op)) {
    raise_to(self, op.ptr, all);
    visit_control_flow(self, op, steering);
    return;
  }
  rd_ops nested = rd_nested_ops(self->ir, op);
  for (int i = 0; i < nested.count; i++)
    all = join(self, all, of_operands(self, nested.items[i], INT32_MAX));
  if (names_ranks(op))
    rd_manual_read(self->ir, op, rd_attribute(op, "ranks"), &own);
  bool enters_again = rd_op_is(op, "redist.to_local") && all.axes & own.axes;
  bool leaves_a_branch = rd_op_is(op, "redist.to_global") && steering.axes & own.axes;
  if ((enters_again || leaves_a_branch) && !self->failed)
    self->failed = !rd_op_error(self->ir, op, "this op is already inside a region over its axes");
  all = raise_to(self, op.ptr, join(self, all, own));
  if (rd_op_is(op, "redist.to_global"))
    all.axes &= ~own.axes;
  for (int i = 0; i < mlirOperationGetNumResults(op); i++)
    raise_to(self, rd_result(op, i).ptr, all);
}

static void visit_block(flow *self, MlirBlock block, rd_manual steering) {
  for (MlirOperation op = mlirBlockGetFirstOperation(block); !mlirOperationIsNull(op);
       op = mlirOperationGetNextInBlock(op))
    visit_op(self, op, steering);
}

/* What only a region reads is the region's own work, though it comes from constants alone. Sharing
 * it out would add communication that the author did not write. */
static void adopt(flow *self, MlirOperation op) {
  if (mlirOperationGetNumResults(op) != 1 || rd_is_control_flow(op) || names_ranks(op) ||
      rd_op_is(op, "redist.annotate") || rd_op_is(op, "redist.update_halo") ||
      rd_op_variation(self->variation, op).axes)
    return;
  rd_ops users = rd_users(self->ir, rd_result(op, 0));
  rd_manual common = {0};
  for (int u = 0; u < users.count; u++) {
    rd_manual own = rd_op_variation(self->variation, users.items[u]);
    if (!own.axes || rd_op_is(users.items[u], "redist.to_local") ||
        rd_op_in_dialect(users.items[u], "scf") || (u > 0 && !rd_mesh_equal(own.mesh, common.mesh)))
      return;
    common = (rd_manual){own.mesh, u > 0 ? own.axes & common.axes : own.axes};
  }
  raise_to(self, op.ptr, common);
}

bool rd_find_variation(rd_ir *ir, MlirOperation function, rd_variation *variation) {
  *variation = (rd_variation){.manuals = {.arena = ir->arena}};
  flow self = {.ir = ir, .variation = variation};
  rd_ops ops = rd_nested_ops(ir, function);
  for (int i = 0; i < ops.count; i++)
    self.changed |= names_ranks(ops.items[i]);
  if (!self.changed)
    return true;
  while (self.changed && !self.failed) {
    self.changed = false;
    visit_block(&self, rd_body(function, 0), (rd_manual){0});
  }
  for (int i = ops.count - 1; i >= 0; i--) {
    if (rd_is_control_flow(ops.items[i]) && rd_steering_variation(variation, ops.items[i]).axes)
      RD_PUSH(ir->arena, &variation->steered, ops.items[i]);
    else if (!rd_is_in_generic(mlirOperationGetParentOperation(ops.items[i])))
      adopt(&self, ops.items[i]);
  }
  MlirOperation end = mlirBlockGetTerminator(rd_body(function, 0));
  if (!self.failed && rd_op_variation(variation, end).axes)
    return rd_op_error(ir, end, "a result differs between ranks; pass it through redist.to_global");
  return !self.failed;
}

void rd_mark_steered_ops(rd_ir *ir, const rd_variation *variation) {
  for (int i = 0; i < variation->steered.count; i++) {
    MlirOperation op = variation->steered.items[i];
    rd_set_attribute(op, RD_RANKS_MARK,
                     rd_manual_attribute(ir, rd_steering_variation(variation, op)));
  }
}
