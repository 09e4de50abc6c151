/* Wraps the user's kernels as redist.call, which keeps them as text. No later stage, and no
 * upstream pattern, then has to know the op or to accept it on tiles. */
#include "import/calls/calls.h"

#include <string.h>

#include "import/calls/parameters.h"
#include "import/calls/sdy_rule.h"
#include "import/stablehlo/walk/ops.h"
#include "ir/call.h"
#include "ir/generic.h"

/* Their ops are lowered, or refused for a reason of their own. */
static const char *const known_dialects[] = {
    "affine", "arith", "bufferization", "builtin", "cf",        "chlo", "complex",
    "func",   "index", "linalg",        "math",    "memref",    "mhlo", "redist",
    "scf",    "sdy",   "shard",         "tensor",  "stablehlo", "tosa", "ub"};

typedef struct {
  rd_ir *ir;
  MlirOperation module;
  rd_map externals; /* The functions with no body, by name. */
} importer;

/* An op, and the declaration that it calls, if it is a call. */
typedef struct {
  MlirOperation op, declaration;
  const char *name;
} kernel;

static bool is_set(MlirAttribute attribute) {
  return !mlirAttributeIsNull(attribute);
}

static MlirAttribute attribute_of(kernel found, const char *name) {
  MlirAttribute own = rd_attribute(found.op, name);
  return is_set(own) || mlirOperationIsNull(found.declaration)
             ? own
             : rd_attribute(found.declaration, name);
}

static MlirAttribute rule_attribute(const importer *self, kernel found) {
  MlirAttribute rule = attribute_of(found, "redist.rule");
  MlirAttribute by_name = rd_attribute(self->module, "redist.rules");
  if (is_set(rule) || !is_set(by_name))
    return rule;
  return mlirDictionaryAttrGetElementByName(by_name, rd_ref(found.name));
}

static bool is_of_known_dialect(MlirOperation op) {
  for (size_t i = 0; i < RD_COUNT(known_dialects); i++)
    if (rd_op_in_dialect(op, known_dialects[i]))
      return true;
  return false;
}

/* Its name is NULL if the op is none. */
static kernel kernel_of(const importer *self, MlirOperation op) {
  rd_ir *ir = self->ir;
  kernel found = {.op = op};
  if (!rd_op_touches(op, rd_is_tensor) || rd_is_in_generic(op) ||
      mlirOperationIsNull(mlirOperationGetNextInBlock(op)))
    return found;
  if (rd_op_is(op, "func.call")) {
    const char *name = rd_string_of(ir, rd_attribute(op, "callee"));
    found.declaration.ptr = name ? rd_map_get_bytes(&self->externals, name, strlen(name)) : NULL;
    found.name = found.declaration.ptr ? name : NULL;
  } else if (rd_op_is(op, "stablehlo.custom_call")) {
    if (!rd_hlo_lowering_of(ir, op))
      found.name = rd_string_of(ir, rd_attribute(op, "call_target_name"));
  } else {
    found.name = rd_op_name(ir, op);
    if (is_of_known_dialect(op) && !is_set(rule_attribute(self, found)))
      found.name = NULL;
  }
  return found;
}

static bool read_rule(const importer *self, kernel found, const char **rule) {
  rd_ir *ir = self->ir;
  MlirAttribute own = rule_attribute(self, found);
  MlirAttribute shardy = attribute_of(found, "sdy.sharding_rule");
  *rule = rd_string_of(ir, own);
  if (is_set(own))
    return *rule || rd_op_error(ir, found.op, "a rule is a string, such as \"ij, jk -> ik\"");
  if (!is_set(shardy))
    return true;
  redist_error error;
  const char *text = rd_attribute_text(ir, shardy);
  rd_scanner scanner = rd_scan(ir->arena, text, strlen(text), &error);
  *rule = rd_scan_sdy_rule(&scanner);
  return rd_scan_finish(&scanner) == REDIST_OK ||
         rd_op_error(ir, found.op, "invalid sdy.sharding_rule: %s", error.message);
}

/* StableHLO says whether a custom call has any. Otherwise a rule vouches that there are none. */
static bool has_effects(kernel found, const char *rule) {
  if (is_set(attribute_of(found, "redist.effects")) || mlirOperationGetNumResults(found.op) == 0)
    return true;
  if (rd_op_is(found.op, "stablehlo.custom_call"))
    return rd_integer_of(rd_attribute(found.op, "has_side_effect"), 0) != 0;
  return !rule;
}

static bool check_row_major(rd_ir *ir, MlirOperation op, const char *name) {
  MlirAttribute layouts = rd_attribute(op, name);
  bool listed = is_set(layouts) && mlirAttributeIsAArray(layouts);
  for (intptr_t i = 0; listed && i < mlirArrayAttrGetNumElements(layouts); i++) {
    rd_integers minor_first = rd_integers_of(ir, mlirArrayAttrGetElement(layouts, i));
    for (int d = 0; d < minor_first.count; d++)
      if (minor_first.items[d] != minor_first.count - 1 - d)
        return rd_op_error(ir, op, "tiles are row-major, but '%s' asks for another order", name);
  }
  return true;
}

static bool is_inside(MlirValue value, MlirOperation ancestor) {
  MlirOperation op = mlirBlockGetParentOperation(rd_defining_block(value));
  while (!mlirOperationIsNull(op) && !mlirOperationEqual(op, ancestor))
    op = mlirOperationGetParentOperation(op);
  return !mlirOperationIsNull(op);
}

static bool check_isolated(rd_ir *ir, MlirOperation op) {
  rd_ops nested = rd_nested_ops(ir, op);
  for (int i = 0; i < nested.count; i++)
    for (int k = 0; k < mlirOperationGetNumOperands(nested.items[i]); k++)
      if (!is_inside(rd_operand(nested.items[i], k), op))
        return rd_op_error(ir, op, "the regions of '%s' may not use values from outside it",
                           rd_op_name(ir, op));
  return true;
}

static bool names_symbol(MlirAttribute attribute) {
  bool listed = mlirAttributeIsAArray(attribute);
  for (intptr_t i = 0; listed && i < mlirArrayAttrGetNumElements(attribute); i++)
    if (names_symbol(mlirArrayAttrGetElement(attribute, i)))
      return true;
  return mlirAttributeIsASymbolRef(attribute);
}

/* Such an op most likely runs that code itself. Only a rule says that the user has a kernel. */
static bool check_no_symbols(rd_ir *ir, kernel found) {
  bool is_call = !mlirOperationIsNull(found.declaration);
  for (intptr_t i = 0; !is_call && i < mlirOperationGetNumAttributes(found.op); i++)
    if (names_symbol(mlirOperationGetAttribute(found.op, i).attribute))
      return rd_op_error(ir, found.op,
                         "'%s' is not supported: it refers to other code in the module, and has no "
                         "rule that makes it a kernel",
                         found.name);
  return true;
}

static MlirType function_type(rd_ir *ir, rd_types inputs, rd_types results) {
  return mlirFunctionTypeGet(ir->context, inputs.count, inputs.items, results.count, results.items);
}

static void drop_rules(MlirOperation op) {
  static const char *const names[] = {"redist.rule", "redist.effects", "redist.callee",
                                      "sdy.sharding_rule"};
  for (size_t i = 0; i < RD_COUNT(names); i++)
    rd_set_attribute(op, names[i], mlirAttributeGetNull());
}

/* A function that only holds a copy of the op. */
static MlirOperation build_holder(rd_ir *ir, MlirOperation op) {
  rd_values operands = rd_operands(ir, op);
  MlirType type = function_type(ir, rd_types_of(ir, operands), rd_types_of(ir, rd_results(ir, op)));
  rd_builder builder = rd_before(ir, op);
  rd_attributes attributes = RD_ATTRIBUTES({"sym_name", rd_string_attribute(ir, "op")},
                                           {"function_type", mlirTypeAttrGet(type)});
  MlirOperation holder = rd_build(
      &builder, (rd_op_spec){.name = "func.func", .attributes = attributes, .region_count = 1});
  mlirOperationRemoveFromParent(holder);
  builder = rd_at_end(ir, rd_add_block(holder, 0, rd_types_of(ir, operands)), builder.location);
  MlirOperation copy = mlirOperationClone(op);
  drop_rules(copy);
  for (int i = 0; i < operands.count; i++)
    mlirOperationSetOperand(copy, i, mlirBlockGetArgument(builder.block, i));
  rd_insert(&builder, copy);
  rd_build(&builder, (rd_op_spec){.name = "func.return", .operands = rd_results(ir, copy)});
  return holder;
}

static const char *original_text(rd_ir *ir, kernel found) {
  MlirOperation function = mlirOperationIsNull(found.declaration)
                               ? build_holder(ir, found.op)
                               : mlirOperationClone(found.declaration);
  drop_rules(function);
  const char *text = rd_generic_text(ir, function);
  mlirOperationDestroy(function);
  return text;
}

/* A scalar result is made as a tensor, since it may be one rank's share of a reduction. */
static void wrap(const importer *self, kernel found) {
  rd_ir *ir = self->ir;
  MlirOperation op = found.op;
  const char *callee = rd_string_of(ir, attribute_of(found, "redist.callee"));
  rd_call call = {.callee = callee ? callee : found.name, .operands = rd_operands(ir, op)};
  if (strcmp(call.callee, "CustomSPMDPartitioning") == 0)
    rd_op_error(ir, op,
                "custom_partitioning keeps its function in Python; call that function directly, or "
                "inside a shard_map");
  if (!read_rule(self, found, &call.rule) || (!call.rule && !check_no_symbols(ir, found)) ||
      !check_isolated(ir, op) || !check_row_major(ir, op, "operand_layouts") ||
      !check_row_major(ir, op, "result_layouts"))
    return;
  call.effects = has_effects(found, call.rule);
  call.original = original_text(ir, found);
  rd_builder builder = rd_before(ir, op);
  rd_types inputs = rd_types_of(ir, call.operands);
  if (mlirOperationIsNull(found.declaration))
    rd_pass_parameters(&builder, op, &call, &inputs);
  rd_values results = rd_results(ir, op);
  for (int r = 0; r < results.count; r++) {
    MlirType type = mlirValueGetType(results.items[r]);
    bool is_scalar = mlirTypeIsAInteger(type) || mlirTypeIsAIndex(type) || mlirTypeIsAFloat(type) ||
                     mlirTypeIsAComplex(type);
    if (!is_scalar && !mlirTypeIsARankedTensor(type)) {
      rd_op_error(ir, op, "'%s' gives %s, but a kernel gives ranked tensors and scalars",
                  found.name, rd_type_text(ir, type));
      return;
    }
    RD_PUSH(ir->arena, &call.results, is_scalar ? rd_tensor_type((rd_integers){0}, type) : type);
  }
  call.signature = function_type(ir, inputs, call.results);
  MlirOperation wrapped = rd_build_call(&builder, call);
  for (int r = 0; r < results.count; r++)
    results.items[r] =
        rd_is_tensor(results.items[r])
            ? rd_result(wrapped, r)
            : rd_build_value(&builder, "tensor.extract", mlirValueGetType(results.items[r]),
                             RD_VALUES(rd_result(wrapped, r)));
  rd_replace(op, results);
}

static void wrap_below(const importer *self, MlirOperation parent) {
  for (int r = 0; r < mlirOperationGetNumRegions(parent); r++) {
    rd_ops ops = rd_block_ops(self->ir, rd_body(parent, r));
    for (int i = 0; i < ops.count; i++) {
      kernel found = kernel_of(self, ops.items[i]);
      if (found.name)
        wrap(self, found);
      else
        wrap_below(self, ops.items[i]);
    }
  }
}

bool rd_import_calls(rd_ir *ir, MlirOperation module) {
  MlirAttribute rules = rd_attribute(module, "redist.rules");
  if (is_set(rules) && !mlirAttributeIsADictionary(rules))
    return rd_op_error(ir, module, "redist.rules is a dictionary, from names to rules");
  int errors = ir->error_count;
  importer self = {ir, module, {.arena = ir->arena}};
  rd_ops tops = rd_block_ops(ir, rd_body(module, 0)), functions = rd_functions(ir, module);
  for (int i = 0; i < tops.count; i++) {
    const char *name = rd_string_of(ir, rd_attribute(tops.items[i], "sym_name"));
    if (rd_op_is(tops.items[i], "func.func") && mlirBlockIsNull(rd_body(tops.items[i], 0)))
      rd_map_put_bytes(&self.externals, name, strlen(name), tops.items[i].ptr);
  }
  for (int f = 0; f < functions.count; f++)
    wrap_below(&self, functions.items[f]);
  rd_set_attribute(module, "redist.rules", mlirAttributeGetNull());
  return ir->error_count == errors;
}
