/* A loop that carries many short rows, such as the positions of particles, keeps them as a few long
 * ones, so that its kernels work on whole vectors:
 *
 *   for (%x : [n, 3]) {              for (%t = transpose %x : [3, n]) {
 *     %v[i, j] = f(%x[i, j])    ->     %u[j, i] = f(%t[j, i])
 *     ...                              ...
 *
 * Only tiles that nothing but kernels touch are turned, so the transposes that remain can be fused.
 */
#include "ir/layouts.h"
#include "ir/rewrites.h"
#include "layout/compare.h"
#include "schedule/form/generics.h"
#include "schedule/form/inserts.h"
#include "schedule/passes/passes.h"
#include "schedule/passes/transposes.h"

enum { LONG_ROW = 64, SHORT_ROW = 12 };

typedef struct {
  rd_ir *ir;
  MlirOperation yield;
  bool *turns;    /* For each carried value. */
  rd_map sources; /* The turned tile behind each transpose back. */
} turning;

/* The order that puts the last long dimension innermost; empty unless short rows follow that. */
static rd_integers order_for(rd_ir *ir, MlirValue tile) {
  rd_integers order = {0};
  if (!rd_is_tensor(tile) || rd_has_halo_or_window(rd_layout_of(ir, tile)))
    return order;
  rd_integers shape = rd_shape(ir, mlirValueGetType(tile));
  int dim = shape.count - 1;
  int64_t cells = 1;
  while (dim >= 0 && shape.items[dim] > 0 && shape.items[dim] <= SHORT_ROW && cells <= SHORT_ROW)
    cells *= shape.items[dim--];
  if (dim < 0 || cells == 1 || rd_typical_extent(ir, tile, dim) < LONG_ROW)
    return order;
  for (int d = 0; d < shape.count; d++)
    RD_PUSH(ir->arena, &order, d < dim ? d : d + 1 < shape.count ? d + 1 : dim);
  return order;
}

static bool is_plain_kernel(rd_ir *ir, MlirOperation op) {
  if (!rd_op_is(op, "linalg.generic"))
    return rd_inserts_a_piece(ir, op);
  rd_generic generic = rd_generic_read(ir, op);
  rd_form form = rd_form_of(ir, op, &generic);
  return (form == RD_FORM_MAP || form == RD_FORM_REDUCTION) && !rd_has_attribute(op, RD_LOOPS);
}

static bool only_kernels_read(const turning *job, MlirValue tile) {
  for (MlirOpOperand use = mlirValueGetFirstUse(tile); !mlirOpOperandIsNull(use);
       use = mlirOpOperandGetNextUse(use)) {
    MlirOperation user = mlirOpOperandGetOwner(use);
    unsigned operand = mlirOpOperandGetOperandNumber(use);
    bool is_filled = rd_op_is(user, "redist.insert") && operand == 0;
    if (mlirOperationEqual(user, job->yield)
            ? !job->turns[operand]
            : !is_plain_kernel(job->ir, user) ||
                  (is_filled && !only_kernels_read(job, rd_result(user, 0))))
      return false;
  }
  return true;
}

static MlirValue build_transposed(rd_builder *builder, MlirValue tile, rd_integers order) {
  MlirValue into =
      rd_build_transposed_empty(builder, tile, order, rd_element_type(mlirValueGetType(tile)));
  if (rd_op_is(rd_producer(tile), "redist.empty"))
    return into;
  rd_ir *ir = builder->ir;
  return rd_build_move(builder, rd_access_loops(ir, tile, order.count, rd_inverse_order(ir, order)),
                       rd_access_identity(ir, into, order.count));
}

static MlirValue turned_operand(const turning *job, MlirOperation op, int operand,
                                rd_integers order) {
  MlirValue tile = rd_operand(op, operand);
  MlirValue source = {rd_map_get(&job->sources, tile.ptr)};
  rd_builder builder = rd_before(job->ir, op);
  int last = order.count - 1;
  bool is_turned_so = source.ptr && order_for(job->ir, tile).items[last] == order.items[last];
  return is_turned_so ? source : build_transposed(&builder, tile, order);
}

static void turn_access(rd_ir *ir, MlirOperation op, int operand, MlirValue turned,
                        rd_integers order) {
  const rd_subscript *old = rd_generic_read(ir, op).accesses[operand].subscripts;
  rd_subscript *subscripts = RD_NEW(ir->arena, rd_subscript, order.count);
  for (int d = 0; d < order.count; d++)
    subscripts[d] = old[order.items[d]];
  rd_set_access(ir, op, operand, (rd_access){turned, order.count, subscripts});
}

/* Gives the tile the turned type. Its users read it through a transpose back, for a start. */
static void turn_tile(turning *job, rd_builder builder, MlirValue tile, MlirType type,
                      rd_integers order) {
  rd_ir *ir = job->ir;
  rd_ops users = rd_users(ir, tile);
  mlirValueSetType(tile, type);
  MlirValue back = build_transposed(&builder, tile, rd_inverse_order(ir, order));
  rd_map_put(&job->sources, back.ptr, tile.ptr);
  for (const MlirOperation *user = users.items; user < users.items + users.count; user++)
    for (int i = 0; i < mlirOperationGetNumOperands(*user); i++)
      if (mlirValueEqual(rd_operand(*user, i), tile))
        mlirOperationSetOperand(*user, i, back);
}

static void turn_generic(turning *job, MlirOperation op) {
  rd_ir *ir = job->ir;
  rd_generic generic = rd_generic_read(ir, op);
  for (int i = 0; i < generic.input_count + generic.output_count; i++) {
    bool is_input = i < generic.input_count;
    MlirValue tile = is_input ? rd_operand(op, i) : rd_result(op, i - generic.input_count);
    rd_integers order = order_for(ir, tile);
    if (is_input ? !rd_map_get(&job->sources, tile.ptr)
                 : order.count == 0 || !only_kernels_read(job, tile))
      continue;
    MlirValue turned = turned_operand(job, op, i, order);
    turn_access(ir, op, i, turned, order);
    if (!is_input)
      turn_tile(job, rd_after(ir, op), tile, mlirValueGetType(turned), order);
  }
}

static void turn_insert(turning *job, MlirOperation op) {
  rd_ir *ir = job->ir;
  rd_integers order = order_for(ir, rd_result(op, 0));
  if (order.count == 0 || !only_kernels_read(job, rd_result(op, 0)))
    return;
  rd_values old = rd_operands(ir, op);
  for (int i = 0; i < 2; i++)
    mlirOperationSetOperand(op, i, turned_operand(job, op, i, order));
  for (int d = 0; d < order.count; d++)
    mlirOperationSetOperand(op, 2 + d, old.items[2 + order.items[d]]);
  turn_tile(job, rd_after(ir, op), rd_result(op, 0), mlirValueGetType(rd_operand(op, 0)), order);
}

static bool choose_carried(turning *job, MlirOperation loop) {
  bool any = false;
  for (int k = 0; k < mlirOperationGetNumResults(loop); k++) {
    MlirValue next = rd_operand(job->yield, k);
    job->turns[k] = true; /* For the check below, which meets this very yield. */
    job->turns[k] = order_for(job->ir, next).count > 0 &&
                    is_plain_kernel(job->ir, rd_producer(next)) && only_kernels_read(job, next) &&
                    only_kernels_read(job, mlirBlockGetArgument(rd_body(loop, 0), 1 + k));
    any = any || job->turns[k];
  }
  return any;
}

static void turn_loop(rd_ir *ir, MlirOperation loop) {
  MlirBlock body = rd_body(loop, 0);
  int count = (int)mlirOperationGetNumResults(loop);
  int first = (int)mlirOperationGetNumOperands(loop) - count;
  turning job = {
      ir, mlirBlockGetTerminator(body), RD_NEW(ir->arena, bool, count), {.arena = ir->arena}};
  if (!choose_carried(&job, loop))
    return;
  rd_ops ops = rd_block_ops(ir, body);
  rd_integers *orders = RD_NEW(ir->arena, rd_integers, count);
  for (int k = 0; k < count; k++) {
    if (!job.turns[k])
      continue;
    orders[k] = order_for(ir, rd_result(loop, k));
    mlirOperationSetOperand(loop, first + k, turned_operand(&job, loop, first + k, orders[k]));
    MlirType type = mlirValueGetType(rd_operand(loop, first + k));
    turn_tile(&job, rd_before(ir, ops.items[0]), mlirBlockGetArgument(body, 1 + k), type,
              orders[k]);
    turn_tile(&job, rd_after(ir, loop), rd_result(loop, k), type, orders[k]);
  }
  for (const MlirOperation *op = ops.items; op < ops.items + ops.count; op++)
    if (is_plain_kernel(ir, *op))
      (rd_op_is(*op, "linalg.generic") ? turn_generic : turn_insert)(&job, *op);
  for (int k = 0; k < count; k++)
    if (job.turns[k])
      mlirOperationSetOperand(job.yield, k, turned_operand(&job, job.yield, k, orders[k]));
}

void rd_turn_tiles(rd_ir *ir, MlirOperation function, const rd_effort *effort) {
  if (effort->favours_speed)
    rd_rewrite_each(ir, function, "scf.for", turn_loop);
}
