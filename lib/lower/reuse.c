/* Only the last stage of the user's pipeline shows every allocation that its passes have made. */
#include "lower/reuse.h"

#include "lower/build/symbols.h"

#define PLANNED_MARK "takes_redist_plan"

static const struct {
  const char *name, *replacement, *type;
} functions[] = {{"malloc", "rt_lowered_malloc", "!llvm.func<ptr (ptr, i64)>"},
                 {"free", "rt_lowered_free", "!llvm.func<void (ptr, ptr)>"}};

void rd_mark_as_planned(rd_ir *ir, MlirOperation function) {
  rd_set_attribute(function, PLANNED_MARK, mlirUnitAttrGet(ir->context));
  rd_set_attribute(function, "no_inline", mlirUnitAttrGet(ir->context));
}

static void declare(rd_ir *ir, MlirOperation module, const char *name, const char *type) {
  MlirAttribute symbol = rd_string_attribute(ir, name);
  rd_ops tops = rd_block_ops(ir, rd_body(module, 0));
  for (int i = 0; i < tops.count; i++)
    if (mlirAttributeEqual(rd_attribute(tops.items[i], "sym_name"), symbol))
      return;
  rd_builder top = rd_at_end(ir, rd_body(module, 0), mlirLocationUnknownGet(ir->context));
  rd_attributes attributes =
      RD_ATTRIBUTES({"sym_name", symbol}, {"function_type", rd_parsed_attribute(ir, type)});
  rd_build(&top, (rd_op_spec){"llvm.func", .attributes = attributes, .region_count = 1});
}

static bool redirect_calls(rd_ir *ir, MlirOperation function, const char *old, const char *new) {
  MlirAttribute callee = rd_symbol_attribute(ir, old);
  rd_ops ops = rd_nested_ops(ir, function);
  bool found = false;
  for (const MlirOperation *op = ops.items; op < ops.items + ops.count; op++) {
    if (!rd_op_is(*op, "llvm.call") || !mlirAttributeEqual(rd_attribute(*op, "callee"), callee))
      continue;
    const MlirValue operands[] = {mlirBlockGetArgument(rd_body(function, 0), 0),
                                  rd_operand(*op, 0)};
    mlirOperationSetOperands(*op, RD_COUNT(operands), operands);
    rd_set_attribute(*op, "operandSegmentSizes", rd_segments_attribute(ir, RD_INTEGERS(2, 0)));
    rd_set_attribute(*op, "callee", rd_symbol_attribute(ir, new));
    found = true;
  }
  return found;
}

bool rd_reuse_memory(rd_ir *ir, MlirOperation module) {
  rd_ops tops = rd_block_ops(ir, rd_body(module, 0));
  bool used[RD_COUNT(functions)] = {0};
  for (const MlirOperation *top = tops.items; top < tops.items + tops.count; top++) {
    if (!rd_has_attribute(*top, PLANNED_MARK))
      continue;
    if (!rd_op_is(*top, "llvm.func"))
      return rd_op_error(ir, *top, "redist-reuse-memory must run after convert-to-llvm");
    rd_set_attribute(*top, PLANNED_MARK, mlirAttributeGetNull());
    for (size_t i = 0; i < RD_COUNT(functions); i++)
      used[i] |= redirect_calls(ir, *top, functions[i].name, functions[i].replacement);
  }
  for (size_t i = 0; i < RD_COUNT(functions); i++)
    if (used[i])
      declare(ir, module, functions[i].replacement, functions[i].type);
  return true;
}
