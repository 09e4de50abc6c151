/* redist.shift: a row of the step table, and a call that brings the offsets. */
#include "dialect/shift.h"

#include "emit/kernel/scalars.h"
#include "emit/ops/ops.h"
#include "emit/text/types.h"
#include "runtime/steps/calls.h"

void rd_emit_shift(rd_scope *run, MlirOperation op) {
  rd_function *function = run->function;
  rd_module *module = run->module;
  redist_arena *arena = module->arena;
  const rd_tile *from = rd_tile_of(function, rd_operand(op, 1));
  const rd_tile *to = rd_tile_of(function, rd_result(op, 0));
  rd_change change = rd_change_of_shift(module->ir, op);
  rd_add_communication(function, op,
                       (rd_communication){.name = "shift",
                                          .from = from->layout,
                                          .to = to->layout,
                                          .element = from->element,
                                          .cost = change.known ? change.traffic.received : -1});
  rd_shift_groups groups = rd_shift_groups_of(module->ir, op);
  rd_strings rows = {0};
  for (int g = 0; g < groups.count; g++)
    RD_PUSH(arena, &rows,
            rd_format(arena, "{%d, %d, %d, %s}", groups.items[g].from_dims, groups.items[g].to_dims,
                      groups.items[g].periodic, rd_scalar(run, rd_operand(op, 2 + g))));
  int number = function->steps.count;
  rd_require(module, "runtime/program/shift.h");
  RD_PUSH(arena, &function->steps,
          rd_format(arena, "{rt_shift_method, %d, %d, &%s, NULL, 0, RT_WHOLE}", from->layout_index,
                    to->layout_index, rd_element_table(module, from->element)));
  rd_blank(run->code);
  rd_comment(run->code, "Step %d, shift (%s), from %s:\n  %s -> %s", number,
             rt_step_call(REDIST_STEP_EXCHANGE), rd_source_of(module, op),
             rd_describe_layout(function, from->layout), rd_describe_layout(function, to->layout));
  static const char *const kinds[] = {[RT_SHIFT_FREE] = "RT_SHIFT_FREE",
                                      [RT_SHIFT_FIXED] = "RT_SHIFT_FIXED",
                                      [RT_SHIFT_LOCAL] = "RT_SHIFT_LOCAL"};
  const char *kind = kinds[rd_shift_kind_of(module->ir, op)];
  const char *list =
      rows.count ? rd_format(arena, "(const rt_shift_group[]){%s}", rd_join(arena, rows, ", "))
                 : "NULL";
  rd_emit_checked(function,
                  rd_format(arena, "rt_run_shift(context, %d, %s, %d, (%s), %s, %s)", number, kind,
                            groups.count, list, from->buffer->name, to->buffer->name));
}
