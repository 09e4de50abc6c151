/* Lowers combiners and comparators, in place or as private functions. */
#include "import/stablehlo/walk/combiner.h"

#include <string.h>

#include "import/stablehlo/walk/blocks.h"
#include "import/stages.h"

rd_hlo_scalar *rd_hlo_call_scalar(rd_hlo *hlo, MlirBlock block, const rd_hlo_scalar *arguments,
                                  int argument_count, int result_count) {
  rd_hlo_values values = {0};
  for (int i = 0; i < argument_count; i++)
    RD_PUSH(hlo->ir->arena, &values, rd_hlo_uniform(arguments[i], (rd_integers){0}));
  bool was_scalars_only = hlo->scalars_only;
  hlo->scalars_only = true;
  values = rd_hlo_lower_isolated(hlo, block, values);
  hlo->scalars_only = was_scalars_only;
  bool valid = values.count == result_count;
  for (int i = 0; i < values.count; i++)
    valid &= values.items[i].uniform && values.items[i].shape.count == 0;
  rd_hlo_require(hlo, valid, "needs a body that computes %d scalar%s from its arguments",
                 result_count, result_count == 1 ? "" : "s");
  rd_hlo_scalar *results = RD_NEW(hlo->ir->arena, rd_hlo_scalar, result_count);
  for (int i = 0; i < result_count; i++)
    results[i] = hlo->failed ? arguments[0] : rd_hlo_scalar_of(hlo, values.items[i]);
  return results;
}

/* The rule of a body that is just `return op(a, b)`. */
static const rd_hlo_rule *only_rule(rd_ir *ir, MlirBlock body) {
  rd_ops ops = rd_block_ops(ir, body);
  const rd_hlo_rule *rule = rd_hlo_find_rule(rd_op_name(ir, ops.items[0]));
  if (ops.count != 2 || !rule || rule->arity != 2 || !rd_op_in_dialect(ops.items[0], "stablehlo") ||
      mlirOperationGetNumOperands(ops.items[1]) != 1)
    return NULL;
  bool direct = mlirValueEqual(rd_operand(ops.items[0], 0), mlirBlockGetArgument(body, 0)) &&
                mlirValueEqual(rd_operand(ops.items[0], 1), mlirBlockGetArgument(body, 1)) &&
                mlirValueEqual(rd_operand(ops.items[1], 0), rd_result(ops.items[0], 0));
  return direct ? rule : NULL;
}

rd_hlo_combiner rd_hlo_read_combiner(rd_hlo *hlo, int region, int count) {
  rd_hlo_combiner combiner = {.body = rd_hlo_region(hlo, hlo->op, region),
                              .count = count,
                              .types = RD_NEW(hlo->ir->arena, MlirType, count),
                              .accumulators = RD_NEW(hlo->ir->arena, MlirType, count)};
  if (hlo->failed || !rd_hlo_require(hlo, mlirBlockGetNumArguments(combiner.body) == 2 * count,
                                     "needs a body with %d arguments", 2 * count))
    return combiner;
  for (int i = 0; i < count; i++) {
    MlirType type = rd_element_type(mlirValueGetType(mlirBlockGetArgument(combiner.body, i)));
    combiner.types[i] = combiner.accumulators[i] = type;
    rd_hlo_require(hlo, rd_hlo_kind_of(type) != RD_HLO_OPAQUE, "is not supported on %s",
                   rd_type_text(hlo->ir, type));
  }
  combiner.rule = count == 1 ? only_rule(hlo->ir, combiner.body) : NULL;
  if (combiner.rule == rd_hlo_find_rule("add") || combiner.rule == rd_hlo_find_rule("multiply") ||
      (combiner.rule && rd_hlo_kind_of(combiner.types[0]) == RD_HLO_FLOAT8))
    combiner.accumulators[0] = rd_hlo_working_type(combiner.types[0]);
  return combiner;
}

rd_hlo_scalar *rd_hlo_combine(rd_hlo *hlo, const rd_hlo_combiner *combiner,
                              const rd_hlo_scalar *accumulators, const rd_hlo_scalar *cells) {
  int count = combiner->count;
  rd_hlo_scalar *both = RD_NEW(hlo->ir->arena, rd_hlo_scalar, 2 * count);
  for (int i = 0; i < count; i++) {
    both[i] = accumulators[i];
    both[count + i] = rd_hlo_convert(hlo, cells[i], accumulators[i].type);
  }
  rd_hlo_scalar *results = both;
  if (combiner->rule)
    results[0] = rd_hlo_apply(hlo, combiner->rule, both);
  else
    results = rd_hlo_call_scalar(hlo, combiner->body, both, 2 * count, count);
  for (int i = 0; i < count; i++)
    rd_hlo_require(hlo, mlirTypeEqual(results[i].type, accumulators[i].type),
                   "needs a body whose results have the types of its arguments");
  return results;
}

bool rd_hlo_neutral(rd_hlo *hlo, const rd_hlo_rule *rule, MlirType type, rd_hlo_scalar *neutral) {
  static const struct {
    const char *op, *if_signed, *if_unsigned, *if_float;
  } neutrals[] = {{"add", "0", "0", "0"},
                  {"multiply", "1", "1", "1"},
                  {"xor", "0", "0", NULL},
                  {"maximum", "least", "0", "-inf"},
                  {"minimum", "not(least)", "-1", "inf"}};
  rd_hlo_kind kind = rd_hlo_kind_of(type);
  for (size_t i = 0; i < RD_COUNT(neutrals); i++) {
    const char *formula = kind == RD_HLO_SIGNED ? neutrals[i].if_signed
                          : kind == RD_HLO_UNSIGNED || kind == RD_HLO_BOOLEAN
                              ? neutrals[i].if_unsigned
                              : neutrals[i].if_float;
    /* No one complex number is the least. */
    if (rule != rd_hlo_find_rule(neutrals[i].op) || !formula || kind == RD_HLO_OPAQUE ||
        (kind == RD_HLO_COMPLEX && strstr(formula, "inf")))
      continue;
    *neutral = RD_HLO_EVALUATE(hlo, formula, rd_hlo_number(hlo, type, 0));
    return true;
  }
  return false;
}

static const char *unused_name(rd_hlo *hlo, const char *stem) {
  const char *name = rd_format(hlo->ir->arena, "%s_%d", stem, hlo->helpers.count);
  while (rd_map_get_bytes(&hlo->functions, name, strlen(name)))
    name = rd_format(hlo->ir->arena, "%s_", name);
  return name;
}

rd_hlo_helper rd_hlo_begin_helper(rd_hlo *hlo, const char *stem, rd_types arguments,
                                  MlirType result) {
  rd_ir *ir = hlo->ir;
  rd_types signless = {0};
  for (int i = 0; i < arguments.count; i++)
    RD_PUSH(ir->arena, &signless, rd_hlo_signless(arguments.items[i]));
  result = rd_hlo_signless(result);
  MlirType type = mlirFunctionTypeGet(ir->context, signless.count, signless.items, 1, &result);
  rd_attributes attributes =
      RD_ATTRIBUTES({"sym_name", rd_string_attribute(ir, unused_name(hlo, stem))},
                    {"sym_visibility", rd_string_attribute(ir, "private")},
                    {"function_type", mlirTypeAttrGet(type)});
  rd_hlo_helper helper = {
      .hlo = hlo,
      .op = rd_build(
          &hlo->at, (rd_op_spec){.name = "func.func", .attributes = attributes, .region_count = 1}),
      .arguments = RD_NEW(ir->arena, rd_hlo_scalar, arguments.count),
      .outside = hlo->at};
  mlirOperationRemoveFromParent(helper.op);
  RD_PUSH(ir->arena, &hlo->helpers, helper.op);
  MlirBlock body = rd_add_block(helper.op, 0, signless);
  for (int i = 0; i < arguments.count; i++)
    helper.arguments[i] = (rd_hlo_scalar){mlirBlockGetArgument(body, i), arguments.items[i]};
  hlo->at = rd_at_end(ir, body, hlo->at.location);
  return helper;
}

MlirAttribute rd_hlo_end_helper(rd_hlo_helper *helper, rd_hlo_scalar result) {
  rd_hlo *hlo = helper->hlo;
  MlirType wanted = mlirFunctionTypeGetResult(rd_function_type(helper->op), 0);
  rd_hlo_require(hlo, mlirTypeEqual(rd_hlo_signless(result.type), wanted),
                 "needs a body that returns %s", rd_type_text(hlo->ir, wanted));
  rd_build(&hlo->at, (rd_op_spec){.name = "func.return", .operands = RD_VALUES(result.value)});
  hlo->at = helper->outside;
  return mlirFlatSymbolRefAttrGet(hlo->ir->context,
                                  mlirStringAttrGetValue(rd_attribute(helper->op, "sym_name")));
}

bool rd_hlo_folds_to_true(rd_hlo_helper *helper, rd_hlo_scalar result) {
  rd_hlo *hlo = helper->hlo;
  rd_hlo_end_helper(helper, result);
  int64_t truth = 0;
  if (!hlo->failed && rd_fold_upstream_ops(hlo->ir, helper->op))
    rd_constant_integer(rd_operand(mlirBlockGetTerminator(rd_body(helper->op, 0)), 0), &truth);
  mlirOperationDestroy(helper->op);
  hlo->helpers.count--;
  return truth != 0;
}
