/* The ops that move tiles between layouts: each is a row of the step table and one call. */
#include "emit/ops/steps.h"

#include "dialect/transposed.h"
#include "emit/text/types.h"
#include "redist/plan.h"
#include "runtime/steps/calls.h"
#include "schedule/form/ahead.h"
#include "schedule/form/bands.h"
#include "schedule/form/interiors.h"

static void report_step(rd_function *function, MlirOperation op, redist_step_kind kind,
                        const rd_tile *from, const redist_layout *to) {
  rd_communication entry = {
      .name = redist_step_name(kind), .from = from->layout, .to = to, .element = from->element};
  redist_error error;
  if (redist_step_check(function->arena, kind, from->layout, to, &entry.cost, &error) != REDIST_OK)
    rd_op_error(function->module->ir, op, "%s", error.message);
  rd_add_communication(function, op, entry);
}

static bool has_zero_edge(const redist_layout *layout) {
  for (const redist_dim *dim = layout->dims; dim < layout->dims + layout->dim_count; dim++)
    if (dim->edge == REDIST_EDGE_ZERO && (dim->halo_low || dim->halo_high))
      return true;
  return false;
}

void rd_emit_step(rd_scope *run, MlirOperation op, redist_step_kind kind) {
  rd_function *function = run->function;
  rd_module *module = run->module;
  redist_arena *arena = module->arena;
  const rd_tile *from = rd_tile_of(function, rd_operand(op, 0));
  rd_tile *result = rd_tile_of(function, rd_result(op, 0));
  rd_integers order = rd_integers_of(module->ir, rd_attribute(op, RD_ORDER));
  const redist_layout *to = rd_step_target(module->ir, op);
  report_step(function, op, kind, from, to);

  const char *name = redist_step_name(kind);
  int number = function->steps.count;
  int channel = (int)rd_integer_of(rd_attribute(op, RD_CHANNEL), 0);
  bool is_fed = rd_leaves(rd_previous_op(function->schedule, op));
  bool is_read = channel && rd_is_read_in_bands(rd_only_user(rd_result(op, 0)));
  bool is_put_off = channel && rd_is_put_off(module->ir, rd_only_user(rd_result(op, 0)));
  rd_bind(run, rd_result(op, 0), rd_integer_literal(arena, number)); /* For its redist.wait. */
  rd_require(module, rd_format(arena, "runtime/steps/%s.h", name));
  RD_PUSH(arena, &function->steps,
          rd_format(arena, "{rt_%s_method, %d, %d, &%s, %s, %d, %s}", name, from->layout_index,
                    rd_layout_index(function->schedule, to),
                    rd_element_table(module, from->element),
                    rd_array_literal(arena, "int", order.items, order.count), channel,
                    is_put_off          ? "RT_IN_BOXES"
                    : is_fed || is_read ? "RT_IN_BANDS"
                                        : "RT_WHOLE"));
  rd_blank(run->code);
  rd_comment(run->code, "Step %d, %s (%s), from %s:\n  %s -> %s%s%s", number, name,
             rt_step_call(channel && kind != REDIST_STEP_SLICE ? REDIST_STEP_EXCHANGE : kind),
             rd_source_of(module, op), rd_describe_layout(function, from->layout),
             rd_describe_layout(function, to), order.count ? ", transposed to " : "",
             order.count ? rd_describe_layout(function, result->layout) : "");
  function->overlaps = function->overlaps || channel;
  if (is_fed)
    return;
  function->in_flight += channel > 0;
  if (is_put_off)
    rd_require(module, "runtime/program/boxes.h");
  MlirOperation loop = mlirOperationGetParentOperation(op);
  if (rd_has_attribute(op, RD_AHEAD))
    rd_open(run->code, "if (%s != %d)", rd_scalar(run, mlirBlockGetArgument(rd_body(loop, 0), 0)),
            (int)rd_last_index(loop));
  const char *call = is_put_off ? "rt_start_halo" : channel ? "rt_start_step" : "rt_run_step";
  rd_emit_checked(function, rd_format(arena, "%s(context, %d, %s, %s)", call, number,
                                      from->buffer->name, result->buffer->name));
  if (rd_has_attribute(op, RD_AHEAD))
    rd_close(run->code);
  if (rd_has_attribute(op, RD_CLEAR_EDGES) && has_zero_edge(to)) {
    rd_require(module, "runtime/program/tile_edges.h");
    rd_line(run->code, "rt_clear_edges(&tiles[%d], %d, %s);", result->layout_index,
            (int)result->element->size, result->buffer->name);
  }
}

void rd_emit_wait(rd_scope *run, MlirOperation op) {
  if (!rd_is_read_in_bands(op) && !rd_is_put_off(run->module->ir, op))
    rd_finish_step(run->function, rd_scalar(run, rd_operand(op, 0)));
}

void rd_emit_unify(rd_scope *run, MlirOperation op) {
  const rd_tile *tile = rd_tile_of(run->function, rd_result(op, 0));
  rd_require(run->module, "runtime/program/unify.h");
  rd_blank(run->code);
  rd_comment(run->code, "Replicas take the same bits, from %s.", rd_source_of(run->module, op));
  rd_emit_checked(run->function,
                  rd_format(run->module->arena, "rt_unify(context, %d, %d, %s)", tile->layout_index,
                            (int)tile->element->size, tile->buffer->name));
}
