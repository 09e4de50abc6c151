/* A function that both sides use goes with the host code, and leaves a private copy behind. */
#include "dialect/host_code.h"

#include "dialect/dialect.h"
#include "ir/build.h"

rd_host_code rd_set_host_code_aside(rd_ir *ir, MlirOperation module) {
  rd_host_code host = {.tops = rd_find_owners(ir, module),
                       .visibilities = {.arena = ir->arena},
                       .per_rank = rd_is_per_rank(module)};
  for (int i = 0; i < host.tops.count; i++) {
    const rd_top_op *top = &host.tops.items[i];
    if (top->entry && !rd_function_is_public(top->op)) {
      rd_map_put(&host.visibilities, top->name.ptr, rd_attribute(top->op, "sym_visibility").ptr);
      rd_set_attribute(top->op, "sym_visibility", mlirAttributeGetNull());
    }
    if (top->host && top->own) {
      MlirOperation copy = mlirOperationClone(top->op);
      rd_set_attribute(copy, "sym_visibility", rd_string_attribute(ir, "private"));
      mlirBlockInsertOwnedOperationBefore(rd_body(module, 0), top->op, copy);
    }
    if (top->host)
      mlirOperationRemoveFromParent(top->op);
    host.any |= top->host;
  }
  return host;
}

void rd_leave_host_code_out(rd_ir *ir, const rd_host_code *host) {
  for (int i = 0; i < host->tops.count; i++) {
    const rd_top_op *top = &host->tops.items[i];
    if (!top->host)
      continue;
    bool has_code =
        mlirOperationGetNumRegions(top->op) > 0 && !mlirBlockIsNull(rd_body(top->op, 0));
    if (has_code && !mlirAttributeIsNull(top->name))
      rd_op_remark(ir, top->op, "@%s is left out of the C file: it has no annotations",
                   rd_string_of(ir, top->name));
    mlirOperationDestroy(top->op);
  }
}

/* The next pass must find the same owners: no entry may pass for host code, nor a helper that has
 * lost its last user. */
static void settle_owners(rd_ir *ir, MlirOperation module, const rd_host_code *host,
                          const rd_map *before) {
  rd_top_ops tops = rd_find_owners(ir, module);
  for (int i = 0; i < tops.count; i++) {
    const rd_top_op *top = &tops.items[i];
    const rd_top_op *old =
        mlirAttributeIsNull(top->name) ? NULL : rd_map_get(before, top->name.ptr);
    if (old && old->entry) {
      MlirAttribute visibility = {rd_map_get(&host->visibilities, top->name.ptr)};
      if (host->any || !top->entry || !mlirAttributeIsNull(visibility))
        rd_set_attribute(top->op, RD_ENTRY_MARK, mlirUnitAttrGet(ir->context));
      if (!mlirAttributeIsNull(visibility))
        rd_set_attribute(top->op, "sym_visibility", visibility);
    } else if (rd_op_is(top->op, "func.func") && !rd_function_is_public(top->op) &&
               top->users.count == 0 && (!old || old->users.count > 0)) {
      mlirOperationDestroy(top->op);
    }
  }
}

typedef struct {
  rd_ir *ir;
  MlirOperation module;
  rd_map before, now; /* By name: an rd_top_op, and one of the module's ops. */
} reunion;

static void rename_own(reunion *self, MlirOperation own, const char *old) {
  MlirAttribute name;
  int number = 0;
  do
    name = rd_string_attribute(self->ir, rd_format(self->ir->arena, "%s_%d", old, ++number));
  while (rd_map_get(&self->before, name.ptr) || rd_map_get(&self->now, name.ptr));
  mlirSymbolTableReplaceAllSymbolUses(rd_ref(old), mlirStringAttrGetValue(name), self->module);
  rd_set_attribute(own, "sym_name", name);
  rd_map_put(&self->now, name.ptr, own.ptr);
}

/* Gives the op that keeps the name. */
static MlirOperation settle_clash(reunion *self, const rd_top_op *top, MlirOperation own) {
  const char *name = rd_string_of(self->ir, top->name);
  if (rd_op_is(own, "func.func") ? rd_is_definition(own) && !rd_function_is_public(own)
                                 : !top->own) {
    rename_own(self, own, name);
    return top->op;
  }
  bool alike = rd_op_is(own, "func.func") && rd_op_is(top->op, "func.func") &&
               mlirTypeEqual(rd_function_type(own), rd_function_type(top->op));
  if (alike && rd_is_definition(own) && !rd_is_definition(top->op)) {
    mlirOperationDestroy(top->op);
    return own;
  }
  if (rd_op_is(own, "func.func") && (!alike || rd_is_definition(own)))
    rd_op_error(self->ir, top->op, "redist needs the name @%s for a function of type %s", name,
                rd_type_text(self->ir, rd_function_type(own)));
  mlirOperationDestroy(own);
  return top->op;
}

/* Gives the ops that were there before, in their order. */
static rd_ops gather_old_ops(reunion *self, rd_top_ops tops) {
  rd_ops ops = {0};
  for (const rd_top_op *top = tops.items; top < tops.items + tops.count; top++) {
    MlirOperation own = {mlirAttributeIsNull(top->name) ? NULL
                                                        : rd_map_get(&self->now, top->name.ptr)};
    if (top->host)
      RD_PUSH(self->ir->arena, &ops,
              mlirOperationIsNull(own) ? top->op : settle_clash(self, top, own));
    else if (!mlirOperationIsNull(own))
      RD_PUSH(self->ir->arena, &ops, own);
  }
  return ops;
}

bool rd_put_host_code_back(rd_ir *ir, MlirOperation module, const rd_host_code *host) {
  int errors = ir->error_count;
  reunion self = {ir, module, {.arena = ir->arena}, {.arena = ir->arena}};
  for (int i = 0; i < host->tops.count; i++)
    if (!mlirAttributeIsNull(host->tops.items[i].name))
      rd_map_put(&self.before, host->tops.items[i].name.ptr, &host->tops.items[i]);
  if (rd_is_per_rank(module) || !host->per_rank) /* Once it is lowered, all is host code. */
    settle_owners(ir, module, host, &self.before);
  if (!host->any)
    return true;

  MlirBlock block = rd_body(module, 0);
  rd_ops ops = rd_block_ops(ir, block);
  for (int i = 0; i < ops.count; i++)
    if (!mlirAttributeIsNull(rd_attribute(ops.items[i], "sym_name")))
      rd_map_put(&self.now, rd_attribute(ops.items[i], "sym_name").ptr, ops.items[i].ptr);
  ops = gather_old_ops(&self, host->tops);
  for (int i = ops.count - 1; i >= 0; i--) {
    if (!mlirBlockIsNull(mlirOperationGetBlock(ops.items[i])))
      mlirOperationRemoveFromParent(ops.items[i]);
    mlirBlockInsertOwnedOperationBefore(block, mlirBlockGetFirstOperation(block), ops.items[i]);
  }
  return ir->error_count == errors;
}
