/* Walks a module and applies to each op the checks of the form that it is in. */
#include "dialect/verify.h"

#include <string.h>

#include "dialect/dialect.h"
#include "dialect/verify/checks.h"

typedef bool check(rd_verifier *, MlirOperation);

static bool accept(rd_verifier *self, MlirOperation op) {
  (void)self;
  (void)op;
  return true;
}

/* `whole` checks the arrays, and `tiles` what each rank holds. NULL means that the op has no
 * place before, or in, the per-rank form. */
typedef struct {
  const char *name;
  check *whole, *tiles;
} rule;

static const rule rules[] = {
    {"linalg.generic", accept, rd_check_tile_generic},
    {"arith.constant", accept, rd_check_tile_constant},
    {"tensor.extract", accept, rd_check_tile_extract},
    {"tensor.dim", accept, accept},
    {"func.func", rd_check_ports, accept},
    {"func.return", accept, accept},
    {"scf.for", accept, accept},
    {"scf.while", accept, accept},
    {"scf.if", accept, accept},
    {"scf.execute_region", accept, accept},
    {"scf.yield", accept, accept},
    {"scf.condition", accept, accept},
    {"redist.annotate", rd_check_annotate, NULL},
    {"redist.extend", rd_check_extend, NULL},
    {"redist.reshape", rd_check_reshape, rd_check_tile_reshape},
    {"redist.insert", rd_check_insert, accept},
    {"redist.shift", rd_check_shift, rd_check_tile_shift},
    {"redist.index_update", rd_check_index_update, accept},
    {"redist.sort", rd_check_sort, rd_check_along_dimension},
    {"redist.routed_sort", rd_check_sort, rd_check_tile_routed_sort},
    {"redist.routed_lookup", rd_check_lookup, rd_check_tile_routed_rows},
    {"redist.routed_update", rd_check_index_update, rd_check_tile_routed_rows},
    {"redist.routed_search", rd_check_search, rd_check_tile_routed_search},
    {"redist.fft", rd_check_fft, rd_check_along_dimension},
    {"redist.combine", rd_check_combine, accept},
    {"redist.size", rd_check_size, accept},
    {"redist.call", rd_check_call, rd_check_tile_call},
    {"redist.to_local", rd_check_region_port, NULL},
    {"redist.to_global", rd_check_region_port, NULL},
    {"redist.collective", rd_check_collective, NULL},
    {"redist.instance", rd_check_instance, NULL},
    {"redist.update_halo", rd_check_halo_update, rd_check_step},
    {"redist.empty", NULL, accept},
    {"redist.copy", NULL, accept},
    {"redist.wait", NULL, accept},
    {"redist.unify", NULL, accept},
    {"redist.barrier", accept, accept},
    {"redist.global_index", NULL, rd_check_index_map},
    {"redist.local_index", NULL, rd_check_index_map},
};

static bool is_shaped(MlirValue value) {
  return mlirTypeIsAShaped(mlirValueGetType(value));
}

static rule rule_for(MlirOperation op) {
  for (size_t i = 0; i < RD_COUNT(rules); i++)
    if (rd_op_is(op, rules[i].name))
      return rules[i];
  if (!rd_op_in_dialect(op, "redist"))
    return (rule){.whole = accept, .tiles = rd_op_touches(op, is_shaped) ? NULL : accept};
  redist_step_kind kind;
  if (rd_is_step(op, &kind))
    return (rule){.tiles = rd_check_step};
  return (rule){.whole = accept}; /* The distributed-array ops, which their import checks. */
}

static bool check_op(rd_verifier *self, MlirOperation op) {
  rd_ir *ir = self->ir;
  rule rule = rule_for(op);
  if (!self->per_rank)
    return rule.whole ? rule.whole(self, op)
                      : rd_op_error(ir, op,
                                    "'%s' works on tiles, so its module needs the attribute "
                                    "redist.version = %d",
                                    rd_op_name(ir, op), RD_IR_VERSION);
  if (!rule.tiles)
    return rd_op_error(ir, op, "'%s' is not an op of the per-rank form", rd_op_name(ir, op));
  return (!rule.whole || rule.whole(self, op)) && rule.tiles(self, op);
}

static void check_top_level_op(rd_verifier *self, MlirOperation top) {
  rd_ops ops = rd_nested_ops(self->ir, top);
  self->meshes.count = 0;
  bool sound = !self->per_rank || rd_check_tile_types(self, top);
  for (int i = 0; self->per_rank && i < ops.count; i++)
    sound &= rd_check_tile_types(self, ops.items[i]);
  if (!sound || !check_op(self, top))
    return;
  for (int i = 0; i < ops.count; i++)
    check_op(self, ops.items[i]);
}

bool rd_verify(rd_ir *ir, MlirOperation module) {
  rd_map empty = {.arena = ir->arena};
  rd_verifier self = {ir, rd_is_per_rank(module), empty, empty, empty, {0}};
  rd_ops ops = rd_functions(ir, module);
  for (int i = 0; i < ops.count; i++) {
    const char *name = rd_string_of(ir, rd_attribute(ops.items[i], "sym_name"));
    rd_map_put_bytes(&self.functions, name, strlen(name), ops.items[i].ptr);
  }
  ops = rd_block_ops(ir, rd_body(module, 0));
  for (int i = 0; i < ops.count; i++)
    check_top_level_op(&self, ops.items[i]);
  return ir->error_count == 0;
}
