/* A step can store its result transposed at no extra pass over memory, so it takes over a
 * transposition that comes just after it or just before it:
 *
 *   %t = transpose %x
 *   %y = all_to_all %t       ->     %y = all_to_all %x {redist.order = [1, 0]}
 */
#include "dialect/dialect.h"
#include "dialect/transposed.h"
#include "schedule/form/generics.h"
#include "schedule/passes/passes.h"
#include "schedule/passes/transposes.h"

/* Below this many cells, a loop is faster than a call of the runtime. */
enum { LARGE_TILE = 4096 };

static bool can_transpose(rd_ir *ir, MlirOperation step) {
  redist_step_kind kind;
  return rd_is_step(step, &kind) && rd_step_can_transpose(ir, step) &&
         !rd_has_attribute(step, RD_ORDER) && !rd_has_attribute(step, RD_CHANNEL);
}

/* Replaces `last` by a step like `model` from `source` that stores its result in `order`. */
static void replace_by_step(rd_ir *ir, MlirOperation last, const char *name, MlirOperation model,
                            MlirValue source, rd_integers order) {
  rd_builder builder = rd_before(ir, last);
  builder.location = mlirOperationGetLocation(model);
  rd_op_spec spec = {.name = name,
                     .operands = RD_VALUES(source),
                     .results = RD_TYPES(mlirValueGetType(rd_result(last, 0))),
                     .attributes = RD_ATTRIBUTES({RD_ORDER, rd_integers_attribute(ir, order)},

                                                 {RD_SOURCE, rd_attribute(model, RD_SOURCE)})};
  mlirValueReplaceAllUsesOfWith(rd_result(last, 0), rd_result(rd_build(&builder, spec), 0));
}

static bool in_one_block(MlirOperation a, MlirOperation b) {
  return mlirBlockEqual(mlirOperationGetBlock(a), mlirOperationGetBlock(b));
}

/* Whether a loop would do nothing but move a large tile that is already in memory. */
static bool stands_alone(rd_ir *ir, MlirOperation op) {
  MlirValue source = rd_operand(op, 0);
  MlirOperation producer = rd_producer(source);
  if (rd_op_is(producer, "linalg.generic")) {
    rd_generic generic = rd_generic_read(ir, producer);
    if (rd_form_of(ir, producer, &generic) == RD_FORM_MAP)
      return false;
  }
  const redist_layout *layout = rd_layout_of(ir, source);
  double cells = rd_typical_cells(ir, source);
  rd_ops users = rd_users(ir, rd_result(op, 0));
  for (int i = 0; i < users.count; i++)
    if (!rd_op_is(users.items[i], "linalg.generic") || rd_has_attribute(users.items[i], RD_PRODUCT))
      return cells >= LARGE_TILE && layout->partial_count == 0 && !rd_has_halo_or_window(layout);
  return false;
}

static void fold_transpose(rd_ir *ir, MlirOperation op) {
  rd_integers order = rd_transposition_of(ir, op);
  if (order.count == 0)
    return;
  MlirValue source = rd_operand(op, 0);
  MlirOperation before = rd_producer(source), after = rd_only_user(rd_result(op, 0));
  if (can_transpose(ir, before) && mlirOperationEqual(rd_only_user(source), op) &&
      in_one_block(before, op))
    replace_by_step(ir, op, rd_op_name(ir, before), before, rd_operand(before, 0), order);
  else if (can_transpose(ir, after) && in_one_block(after, op))
    replace_by_step(ir, after, rd_op_name(ir, after), after, source, order);
  else if (stands_alone(ir, op))
    replace_by_step(ir, op, "redist.slice", op, source, order);
}

void rd_fold_transposes(rd_ir *ir, MlirOperation function, const rd_effort *effort) {
  (void)effort;
  rd_rewrite_each(ir, function, "linalg.generic", fold_transpose);
}
