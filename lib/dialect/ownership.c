/* Annotations decide: an annotated function is redist's, with all that calls it or that it calls.
 * Where nothing is annotated, every public function is, unless it works on memory alone. */
#include "dialect/ownership.h"

#include <string.h>

#include "dialect/dialect.h"
#include "ir/layouts.h"
#include "shim/symbols.h"

static const char *const annotating_dialects[] = {"redist", "shard", "sdy"};
static const char *const source_dialects[] = {"stablehlo", "chlo", "mhlo"};

bool rd_is_definition(MlirOperation op) {
  return rd_op_is(op, "func.func") && !mlirBlockIsNull(rd_body(op, 0));
}

static bool is_annotation_name(MlirIdentifier identifier) {
  const char *name = mlirIdentifierStr(identifier).data; /* MLIR keeps it terminated. */
  size_t length = strcspn(name, ".");
  for (size_t i = 0; name[length] && i < RD_COUNT(annotating_dialects); i++)
    if (rd_ref_is(mlirStringRefCreate(name, length), annotating_dialects[i]))
      return true;
  return strcmp(name, "mhlo.sharding") == 0;
}

static bool has_annotated_port(MlirOperation function, const char *list) {
  MlirAttribute ports = rd_attribute(function, list);
  for (intptr_t i = 0; !mlirAttributeIsNull(ports) && i < mlirArrayAttrGetNumElements(ports); i++) {
    MlirAttribute port = mlirArrayAttrGetElement(ports, i);
    for (intptr_t k = 0; k < mlirDictionaryAttrGetNumElements(port); k++)
      if (is_annotation_name(mlirDictionaryAttrGetElement(port, k).name))
        return true;
  }
  return false;
}

static bool is_tile(MlirValue value) {
  return rd_is_tile_type(mlirValueGetType(value));
}

static bool is_annotated(MlirOperation op) {
  for (intptr_t i = 0; i < mlirOperationGetNumDiscardableAttributes(op); i++)
    if (is_annotation_name(mlirOperationGetDiscardableAttribute(op, i).name))
      return true;
  return is_annotation_name(mlirOperationGetName(op)) || rd_op_touches(op, is_tile) ||
         (rd_op_is(op, "func.func") &&
          (has_annotated_port(op, "arg_attrs") || has_annotated_port(op, "res_attrs")));
}

static bool is_source_op(MlirOperation op) {
  for (size_t i = 0; i < RD_COUNT(source_dialects); i++)
    if (rd_op_in_dialect(op, source_dialects[i]))
      return true;
  return false;
}

static void note_uses(rd_ir *ir, const rd_map *by_name, rd_top_op *top, MlirOperation op) {
  int count = rd_shim_symbol_uses(op, NULL, 0);
  if (count == 0)
    return;
  MlirAttribute *names = RD_NEW(ir->arena, MlirAttribute, count);
  rd_shim_symbol_uses(op, names, count);
  for (int i = 0; i < count; i++) {
    rd_top_op *used = rd_map_get(by_name, names[i].ptr);
    if (!used)
      continue;
    RD_PUSH(ir->arena, &top->uses, used);
    RD_PUSH(ir->arena, &used->users, top);
  }
}

/* A declaration belongs to those who call it, whatever attributes it has. */
static void read_top_op(rd_ir *ir, const rd_map *by_name, rd_top_op *top) {
  if (rd_op_is(top->op, "func.func") && !rd_is_definition(top->op))
    return;
  rd_ops ops = rd_nested_ops(ir, top->op);
  RD_PUSH(ir->arena, &ops, top->op);
  for (int i = 0; i < ops.count; i++) {
    top->annotated = top->annotated || is_annotated(ops.items[i]);
    top->source = top->source || is_source_op(ops.items[i]);
    note_uses(ir, by_name, top, ops.items[i]);
  }
}

typedef enum { TO_USERS, TO_USES } direction;

/* Passes the flag at that offset in rd_top_op on, from all that have it. */
static void spread(rd_ir *ir, rd_top_ops tops, size_t flag, direction way) {
  RD_VECTOR(rd_top_op *) flagged = {0};
  for (int i = 0; i < tops.count; i++)
    if (*(bool *)((char *)&tops.items[i] + flag))
      RD_PUSH(ir->arena, &flagged, &tops.items[i]);
  for (int i = 0; i < flagged.count; i++) {
    __typeof__(flagged.items[i]->uses) next =
        way == TO_USES ? flagged.items[i]->uses : flagged.items[i]->users;
    for (int k = 0; k < next.count; k++) {
      bool *has = (bool *)((char *)next.items[k] + flag);
      if (!*has)
        RD_PUSH(ir->arena, &flagged, next.items[k]);
      *has = true;
    }
  }
}

static bool is_memory(MlirValue value) {
  MlirType type = mlirValueGetType(value);
  return !mlirTypeIsATensor(type) && !mlirTypeIsAInteger(type) && !mlirTypeIsAIndex(type) &&
         !mlirTypeIsAFloat(type) && !mlirTypeIsAComplex(type);
}

static bool is_any_tensor(MlirValue value) {
  return mlirTypeIsATensor(mlirValueGetType(value));
}

static bool works_on_memory_alone(rd_ir *ir, MlirOperation function) {
  rd_ops ops = rd_nested_ops(ir, function);
  bool memory = false;
  for (int i = 0; i < ops.count; i++) {
    if (rd_op_touches(ops.items[i], is_any_tensor))
      return false;
    memory = memory || rd_op_touches(ops.items[i], is_memory);
  }
  return memory;
}

/* The per-rank form needs no marks unless it has host code, and its scalar functions no tiles. */
static bool takes_every_function(MlirOperation module, rd_top_ops tops) {
  for (int i = 0; i < tops.count; i++) {
    const rd_top_op *top = &tops.items[i];
    bool marked = !mlirAttributeIsNull(rd_attribute(top->op, RD_ENTRY_MARK));
    if (rd_is_definition(top->op) && (rd_is_per_rank(module) ? marked : top->annotated))
      return false;
  }
  return true;
}

static void find_public_entries(rd_ir *ir, MlirOperation module, rd_top_ops tops) {
  bool all = takes_every_function(module, tops);
  for (rd_top_op *top = tops.items; top < tops.items + tops.count; top++)
    top->own = top->entry =
        rd_is_definition(top->op) && rd_function_is_public(top->op) &&
        (top->annotated || top->source || (all && !works_on_memory_alone(ir, top->op)));
}

/* A private function that nothing inlines would be lost otherwise. Those with users are left over
 * only if they call each other. */
static void find_private_entries(rd_top_ops tops, bool with_users) {
  for (rd_top_op *top = tops.items; top < tops.items + tops.count; top++)
    if (rd_is_definition(top->op) && top->annotated && !top->own &&
        (with_users || top->users.count == 0))
      top->own = top->entry = true;
}

static rd_top_ops read_top_ops(rd_ir *ir, MlirOperation module) {
  rd_ops ops = rd_block_ops(ir, rd_body(module, 0));
  rd_top_ops tops = {RD_NEW(ir->arena, rd_top_op, ops.count), ops.count, ops.count};
  rd_map by_name = {.arena = ir->arena};
  for (int i = 0; i < ops.count; i++) {
    tops.items[i] = (rd_top_op){.op = ops.items[i], .name = rd_attribute(ops.items[i], "sym_name")};
    if (!mlirAttributeIsNull(tops.items[i].name))
      rd_map_put(&by_name, tops.items[i].name.ptr, &tops.items[i]);
  }
  for (int i = 0; i < ops.count; i++)
    read_top_op(ir, &by_name, &tops.items[i]);
  return tops;
}

rd_top_ops rd_find_owners(rd_ir *ir, MlirOperation module) {
  rd_top_ops tops = read_top_ops(ir, module);
  spread(ir, tops, offsetof(rd_top_op, annotated), TO_USERS);
  spread(ir, tops, offsetof(rd_top_op, source), TO_USERS);
  find_public_entries(ir, module, tops);
  find_private_entries(tops, false);
  spread(ir, tops, offsetof(rd_top_op, own), TO_USES);
  find_private_entries(tops, true);
  /* A top-level op with results may have users of any kind, so the passes get to refuse it. */
  for (rd_top_op *top = tops.items; top < tops.items + tops.count; top++)
    top->own |= top->annotated || top->source || mlirOperationGetNumResults(top->op) > 0 ||
                mlirOperationGetNumOperands(top->op) > 0;
  spread(ir, tops, offsetof(rd_top_op, own), TO_USES);
  for (rd_top_op *top = tops.items; top < tops.items + tops.count; top++)
    top->host =
        !top->own || (rd_is_definition(top->op) && rd_function_is_public(top->op) && !top->entry);
  spread(ir, tops, offsetof(rd_top_op, host), TO_USES);
  return tops;
}
