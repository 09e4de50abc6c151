/* A step is a line of the description and a call. Steps that only feed each other are one call, and
 * the tiles between them lie in slots of the plan, as they do in generated C. */
#include <inttypes.h>

#include "dialect/dialect.h"
#include "dialect/shift.h"
#include "dialect/transposed.h"
#include "lower/function/tile_calls.h"
#include "lower/ops/ops.h"
#include "redist/plan.h"
#include "schedule/form/attributes.h"

static bool is_in_place(MlirOperation op) {
  return rd_op_is(op, "redist.update_halo") &&
         mlirTypeEqual(mlirValueGetType(rd_operand(op, 0)), mlirValueGetType(rd_result(op, 0)));
}

static bool is_move(MlirOperation op) {
  redist_step_kind kind;
  return rd_is_step(op, &kind) && !is_in_place(op);
}

/* Whether the op, which may be null, is a step that leaves its result to the next one alone. */
static bool hands_on(MlirOperation op) {
  MlirOperation next = is_move(op) ? rd_only_user(rd_result(op, 0)) : (MlirOperation){NULL};
  return is_move(next) && mlirBlockEqual(mlirOperationGetBlock(next), mlirOperationGetBlock(op));
}

/* `slot` takes the result, unless it is -1. */
static void describe_step(rd_lowering *self, MlirOperation op, int slot) {
  redist_step_kind kind;
  rd_is_step(op, &kind);
  int from = rd_layout_number(self, rd_layout_of_tile(self, rd_operand(op, 0)));
  int to = rd_layout_number(self, rd_step_target(self->ir, op));
  int element = rd_element_number(self, rd_element_of_value(self, rd_operand(op, 0)));
  rd_text_printf(&self->description, "step %s %d %d %d", redist_step_name(kind), from, to, element);
  rd_integers order = rd_integers_of(self->ir, rd_attribute(op, RD_ORDER));
  for (int d = 0; d < order.count; d++)
    rd_text_printf(&self->description, " %" PRId64, order.items[d]);
  rd_text_put(&self->description, "\n");
  if (slot >= 0)
    rd_text_printf(&self->description, "buffer %d %d %d\n", to, element, slot);
  self->step_count++;
}

static void lower_in_place(rd_lowering *self, MlirOperation op) {
  rd_builder at = rd_before(self->ir, op);
  rd_values numbers =
      rd_build_indices(&at, RD_INTEGERS(self->step_count, rd_has_attribute(op, RD_CLEAR_EDGES)));
  describe_step(self, op, -1);
  rd_tile_call update = {"update_halo", numbers, .updates = rd_operands(self->ir, op)};
  rd_replace(op, rd_build_tile_call(self, &at, update));
}

void rd_lower_step(rd_lowering *self, MlirOperation op) {
  if (is_in_place(op)) {
    lower_in_place(self, op);
    return;
  }
  if (hands_on(op))
    return;
  rd_ops backwards = {0};
  RD_PUSH(self->ir->arena, &backwards, op);
  MlirValue from = rd_operand(op, 0);
  for (; hands_on(rd_producer(from)); from = rd_operand(rd_producer(from), 0))
    RD_PUSH(self->ir->arena, &backwards, rd_producer(from));

  rd_builder at = rd_before(self->ir, op);
  rd_values numbers = rd_build_indices(&at, RD_INTEGERS(self->step_count, backwards.count));
  for (int i = 0, last = backwards.count - 1; i <= last; i++)
    describe_step(self, backwards.items[last - i], i < last ? i % 2 : -1);
  rd_tile_call move = {"steps", numbers, RD_VALUES(from), .makes = rd_results(self->ir, op)};
  rd_replace(op, rd_build_tile_call(self, &at, move));
  for (int i = 1; i < backwards.count; i++)
    mlirOperationDestroy(backwards.items[i]);
}

void rd_lower_shift(rd_lowering *self, MlirOperation op) {
  rd_ir *ir = self->ir;
  MlirValue into = rd_operand(op, 0), source = rd_operand(op, 1);
  int from = rd_layout_number(self, rd_layout_of_tile(self, source));
  int to = rd_layout_number(self, rd_layout_of_tile(self, into));
  int element = rd_element_number(self, rd_element_of_value(self, into));
  rd_text_printf(&self->description, "step shift %d %d %d\n", from, to, element);
  rd_builder at = rd_before(ir, op);
  rd_shift_groups groups = rd_shift_groups_of(ir, op);
  rd_values numbers = rd_build_indices(
      &at, RD_INTEGERS(self->step_count++, rd_shift_kind_of(ir, op), groups.count));
  for (int g = 0; g < groups.count; g++) {
    RD_PUSH(ir->arena, &numbers, rd_build_index(&at, groups.items[g].from_dims));
    RD_PUSH(ir->arena, &numbers, rd_build_index(&at, groups.items[g].to_dims));
    RD_PUSH(ir->arena, &numbers, rd_build_index(&at, groups.items[g].periodic));
    RD_PUSH(ir->arena, &numbers, rd_operand(op, 2 + g));
  }
  rd_tile_call shift = {"shift", numbers, RD_VALUES(source), .updates = RD_VALUES(into)};
  rd_replace(op, rd_build_tile_call(self, &at, shift));
}

void rd_lower_unify(rd_lowering *self, MlirOperation op) {
  MlirValue tile = rd_operand(op, 0);
  rd_builder at = rd_before(self->ir, op);
  rd_values numbers =
      rd_build_indices(&at, RD_INTEGERS(rd_layout_number(self, rd_layout_of_tile(self, tile)),
                                        rd_element_of_value(self, tile)->size));
  rd_tile_call update = {"unify", numbers, .updates = RD_VALUES(tile)};
  rd_replace(op, rd_build_tile_call(self, &at, update));
}
