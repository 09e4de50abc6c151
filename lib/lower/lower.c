/* Each function gives way to its body, the description of its plan and the header's functions. */
#include "lower/lower.h"

#include <inttypes.h>
#include <mlir-c/AffineExpr.h>

#include "dialect/ownership.h"
#include "emit/file/prefixes.h"
#include "ir/host.h"
#include "ir/layouts.h"
#include "lower/build/pointers.h"
#include "lower/interface/body.h"
#include "lower/interface/header.h"
#include "lower/ops/kept.h"
#include "lower/ops/ops.h"
#include "schedule/form/attributes.h"
#include "schedule/passes/passes.h"

static void describe_formula(rd_text *text, MlirAffineExpr formula) {
  if (mlirAffineExprIsASymbol(formula)) {
    rd_text_printf(text, " size %d", (int)mlirAffineSymbolExprGetPosition(formula));
  } else if (mlirAffineExprIsAConstant(formula)) {
    rd_text_printf(text, " %" PRId64, mlirAffineConstantExprGetValue(formula));
  } else {
    rd_text_printf(text, " %s", rd_size_operator(formula));
    describe_formula(text, mlirAffineBinaryOpExprGetLHS(formula));
    describe_formula(text, mlirAffineBinaryOpExprGetRHS(formula));
  }
}

/* Gives the number of sizes that the caller passes. */
static int describe_sizes(rd_lowering *self) {
  MlirAffineMap map = rd_computed_sizes(self->ir, self->source, self->size_count);
  if (mlirAffineMapIsNull(map))
    return 0;
  int given = (int)mlirAffineMapGetNumSymbols(map);
  rd_text_printf(&self->description, "sizes %d\n", given);
  for (intptr_t k = 0; k < mlirAffineMapGetNumResults(map); k++) {
    rd_text_put(&self->description, "computed");
    describe_formula(&self->description, mlirAffineMapGetResult(map, k));
    rd_text_put(&self->description, "\n");
  }
  return given;
}

static void describe_ports(rd_lowering *self, const rd_interface *ports) {
  if (self->layout_count == 0) /* So that no rank is idle. */
    rd_layout_number(self, ports->scalars);
  for (int i = 0; i < ports->count; i++) {
    int layout = rd_layout_number(self, ports->items[i].layout);
    int element = rd_element_number(self, ports->items[i].element);
    rd_text_printf(&self->description, "%s %d %d\n",
                   i < ports->argument_count ? "argument" : "result", layout, element);
  }
}

static rd_plan_symbols lower_entry(rd_target *target, MlirOperation function, const char *prefix) {
  rd_ir *ir = target->ir;
  rd_simplify_tiles(ir, function, NULL);
  rd_fold_transposes(ir, function, NULL);
  rd_embed_halos(ir, function, NULL);
  rd_lowering self = rd_lowering_start(target, function, prefix);
  rd_interface ports = rd_read_interface(ir, function, self.meshes);
  describe_ports(&self, &ports);
  self.set_up = rd_define_function(target, mlirOperationGetLocation(function),
                                   rd_format(ir->arena, "%s.set_up", prefix), RD_INTERNAL,
                                   RD_TYPES(target->pointer));
  bool may_fail = rd_may_fail(ir, function);
  const char *body = rd_define_body(&self, &ports);
  rd_lower_functions(&self);
  rd_end_function(target, &self.set_up, (rd_values){0});
  rd_define_on_tensors(&self, &ports, body);
  rd_lower_functions(&self);

  rd_plan_symbols plan = {prefix, .set_up = self.set_up.name,
                          .body = rd_define_on_pointers(&self, &ports, body)};
  int size_count = describe_sizes(&self);
  rd_text_printf(&self.description, "states %d\n", self.state_count);
  rd_text_printf(&self.description, "may_fail %d\n", may_fail);
  int64_t limit = rd_integer_of(rd_attribute(function, RD_MEMORY_LIMIT), -1);
  if (limit >= 0)
    rd_text_printf(&self.description, "memory_limit %" PRId64 "\n", limit);
  plan.description = rd_define_string(target, rd_text_string(&self.description));
  rd_define_header(&self, &ports, &plan, size_count);
  return plan;
}

static void lower_helper(rd_target *target, MlirOperation function) {
  rd_lowering self = rd_lowering_start(target, function, NULL);
  rd_set_attribute(function, RD_ENTRY_MARK, mlirAttributeGetNull());
  rd_make_internal(target->ir, function);
  RD_PUSH(target->ir->arena, &target->unlowered, function);
  rd_lower_functions(&self);
}

/* Gives the functions that have an interface. One that is a combiner as well leaves a copy. */
static rd_ops lower_helpers(rd_target *target, rd_top_ops tops) {
  rd_ops entries = {0};
  for (const rd_top_op *top = tops.items; top < tops.items + tops.count; top++) {
    if (!rd_is_definition(top->op))
      continue;
    MlirOperation helper = top->op;
    if (rd_function_is_public(top->op)) {
      RD_PUSH(target->ir->arena, &entries, top->op);
      if (top->users.count == 0)
        continue;
      helper = mlirOperationClone(top->op);
      mlirBlockInsertOwnedOperationAfter(rd_body(target->module, 0), top->op, helper);
    }
    lower_helper(target, helper);
  }
  return entries;
}

static bool is_reproducible(rd_ir *ir, MlirOperation module) {
  rd_ops ops = rd_nested_ops(ir, module);
  for (int i = 0; i < ops.count; i++)
    if (rd_has_attribute(ops.items[i], "redist.tree"))
      return true;
  return false;
}

bool rd_lower(rd_ir *ir, MlirOperation module, const rd_lower_options *options) {
  rd_target target;
  if (!rd_target_start(ir, module, &target))
    return false;
  target.reproducible = is_reproducible(ir, module);
  target.calls_c_kernels = options->c_kernels;
  rd_ops entries = lower_helpers(&target, rd_find_owners(ir, module));
  if (options->main && entries.count == 0)
    return rd_op_error(ir, module, "the option main needs a function to run");
  rd_map taken = {.arena = ir->arena};
  const char **prefixes = rd_function_prefixes(ir, entries, options->prefix, &taken);
  rd_plan_symbols *plans = RD_NEW(ir->arena, rd_plan_symbols, entries.count);
  for (int i = 0; i < entries.count && ir->error_count == 0; i++)
    plans[i] = lower_entry(&target, entries.items[i], prefixes[i]);
  if (ir->error_count == 0)
    rd_declare_kernels(&target);
  if (options->main && ir->error_count == 0)
    rd_define_main(&target, plans, entries.count);
  for (int i = 0; i < entries.count; i++)
    mlirOperationDestroy(entries.items[i]);
  rd_set_attribute(module, "redist.version", mlirAttributeGetNull());
  return ir->error_count == 0;
}
