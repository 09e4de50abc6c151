/* Translating scalar ops: each becomes one C constant, so nothing is reordered or contracted. */
#include "emit/kernel/scalars.h"

#include <inttypes.h>
#include <string.h>

#include "emit/kernel/scalar_rules.h"
#include "emit/text/types.h"

static bool is_padded(const redist_element *element) {
  return element->bits < 8 * element->size;
}

static const char *signed_view(redist_arena *arena, const redist_element *element,
                               const char *value) {
  return element->kind == REDIST_BOOL ? rd_format(arena, "(-%s)", value) : value;
}

/* At least as wide as unsigned int, so that C does not promote it to a signed type. */
static const char *unsigned_view(redist_arena *arena, const redist_element *element,
                                 const char *value) {
  int width = element->size > 4 ? 64 : 32;
  if (element->kind == REDIST_BOOL || element->bits == width)
    return rd_format(arena, "(uint%d_t)%s", width, value);
  if (!is_padded(element))
    return rd_format(arena, "(uint32_t)(uint%" PRId64 "_t)%s", element->bits, value);
  return rd_format(arena, "((uint%d_t)%s & 0x%" PRIx64 ")", width, value,
                   ((uint64_t)1 << element->bits) - 1);
}

static const char *about_type(redist_arena *arena, char key, const redist_element *element) {
  const redist_element *real = element->component ? element->component : element;
  bool single = real->size <= 4;
  switch (key) {
  case 'p':
  case 'P':
    return single ? "32" : "64";
  case 't':
    return single ? "f32" : "f64";
  case 'f':
    return single ? "f" : "";
  case 'm':
    return !single ? "0x1p-1022" : strcmp(real->name, "f16") == 0 ? "0x1p-14f" : "0x1p-126f";
  default:
    return rd_format(arena, "%" PRId64, element->bits);
  }
}

/* `result` may be null if the pattern does not name it. */
static const char *expand(rd_scope *scope, const char *pattern, rd_values operands,
                          MlirValue result) {
  redist_arena *arena = scope->module->arena;
  rd_text text = {.arena = arena};
  for (const char *at = pattern; *at; at++) {
    if (*at != '$') {
      rd_text_append(&text, at, 1);
      continue;
    }
    char key = *++at;
    if (strchr("wWpPtfm", key)) {
      MlirValue about = key == 'W' || key == 'P' ? result : operands.items[0];
      rd_text_put(&text, about_type(arena, key, rd_element_of(scope->module, about)));
      continue;
    }
    at += key == 's' || key == 'u' || key == 'n';
    MlirValue value = *at == 'r' ? result : operands.items[*at - '0'];
    const redist_element *element = rd_element_of(scope->module, value);
    const char *name = rd_scalar(scope, value);
    rd_text_put(&text, key == 'n' && element->bits < 32 ? "(int32_t)" : "");
    rd_text_put(&text, key == 's'                 ? signed_view(arena, element, name)
                       : key == 'u' || key == 'n' ? unsigned_view(arena, element, name)
                                                  : name);
  }
  return rd_text_string(&text);
}

const char *rd_expand(rd_scope *scope, const char *pattern, rd_values operands) {
  return expand(scope, pattern, operands, (MlirValue){NULL});
}

const char *rd_convert(rd_module *module, const redist_element *element, const char *expression) {
  redist_arena *arena = module->arena;
  if (element->kind == REDIST_BOOL)
    return rd_format(arena, "(%s) & 1", expression);
  if (rd_is_half(element))
    return rd_format(arena, "rt_round_%s(%s)", element->name, expression);
  if (element->kind == REDIST_SIGNED && is_padded(element))
    return rd_format(arena, "rt_wrap(%s, %" PRId64 ")", expression, element->bits);
  if (element->kind == REDIST_SIGNED)
    return rd_format(arena, "(%s)(%s)", rd_value_type(module, element), expression);
  return expression;
}

static bool check_values(rd_module *module, MlirOperation op, rd_values values) {
  for (int i = 0; i < values.count; i++) {
    const redist_element *element = rd_element_of(module, values.items[i]);
    if (!rd_is_computable(element))
      return rd_op_error(module->ir, op, "cannot translate '%s' on %s: that type can only be moved",
                         rd_op_name(module->ir, op), rd_quote_text(module->arena, element->name));
    if (element->kind == REDIST_COMPLEX)
      rd_require(module, "kernels/scalar_complex.h");
  }
  return true;
}

bool rd_emit_by_rule(rd_scope *scope, MlirOperation op) {
  rd_module *module = scope->module;
  const rd_scalar_rule *rule = rd_find_scalar_rule(
      rd_op_name(module->ir, op), rd_integer_of(rd_attribute(op, "predicate"), -1));
  if (!rule)
    return false;
  rd_values operands = rd_operands(module->ir, op), results = rd_results(module->ir, op);
  if (!check_values(module, op, operands) || !check_values(module, op, results))
    return true;
  if (rd_integer_of(rd_attribute(op, "roundingmode"), 0) != 0)
    rd_op_error(module->ir, op, "cannot translate this rounding mode: only to_nearest_even");
  rd_require(module, "kernels/scalar.h");
  if (rule->part)
    rd_require(module, rd_format(module->arena, "kernels/math/%s.h", rule->part));
  if (rule->part && scope->kernel && !scope->kernel->large_linkage)
    scope->kernel->large_linkage = "RT_HEAVY_KERNEL";
  for (int i = 0; i < results.count; i++) {
    const redist_element *element = rd_element_of(module, results.items[i]);
    const char *pattern = i > 0                               ? rule->second
                          : rule->half && rd_is_half(element) ? rule->half
                                                              : rule->pattern;
    const char *value = expand(scope, pattern, operands, results.items[0]);
    if (element->kind == REDIST_FLOAT && !rd_is_half(element) && rd_op_in_dialect(op, "arith") &&
        element != rd_element_of(module, operands.items[0]))
      value = rd_format(module->arena, "(%s)%s", rd_value_type(module, element), value);
    rd_bind(scope, results.items[i],
            rd_define(scope, element, rule->exact ? value : rd_convert(module, element, value)));
  }
  return true;
}

void rd_emit_select(rd_scope *scope, MlirOperation op) {
  rd_module *module = scope->module;
  const redist_element *element = rd_element_of(module, rd_result(op, 0));
  const char *pattern = "$0 ? $1 : $2";
  if (element->kind == REDIST_COMPLEX && rd_is_computable(element)) {
    rd_require(module, "kernels/scalar_complex.h");
    pattern = rd_format(module->arena, "rt_cselect_%s($0, $1, $2)",
                        about_type(module->arena, 't', element));
  }
  rd_define_result(scope, op, rd_expand(scope, pattern, rd_operands(module->ir, op)));
}

void rd_emit_bitcast(rd_scope *scope, MlirOperation op) {
  rd_module *module = scope->module;
  const redist_element *from = rd_element_of(module, rd_operand(op, 0));
  const redist_element *to = rd_element_of(module, rd_result(op, 0));
  rd_require(module, "kernels/scalar.h");
  const char *cell = rd_format(module->arena, "RT_BITCAST(%s, %s, %s)", rd_memory_type(module, to),
                               rd_memory_type(module, from),
                               rd_to_memory(module, from, rd_scalar(scope, rd_operand(op, 0))));
  rd_define_result(scope, op, rd_from_memory(module, to, cell));
}

void rd_emit_combine(rd_scope *scope, MlirOperation op) {
  const char *call = rd_format(scope->module->arena, "%s($0, $1)",
                               rd_scalar_function(scope->function, op, "combiner"));
  rd_define_result(scope, op, rd_expand(scope, call, rd_operands(scope->module->ir, op)));
}

static MlirOperation find_function(rd_module *module, const char *symbol) {
  rd_ops functions = rd_functions(module->ir, module->op);
  for (int i = 0; i < functions.count; i++)
    if (strcmp(rd_string_of(module->ir, rd_attribute(functions.items[i], "sym_name")), symbol) == 0)
      return functions.items[i];
  return (MlirOperation){NULL};
}

static bool is_scalar_function(rd_module *module, MlirOperation callee) {
  if (mlirOperationIsNull(callee) || mlirBlockIsNull(rd_body(callee, 0)) ||
      mlirFunctionTypeGetNumResults(rd_function_type(callee)) != 1)
    return false;
  rd_values values = rd_arguments(module->ir, rd_body(callee, 0));
  rd_ops ops = rd_nested_ops(module->ir, callee);
  for (int i = 0; i < ops.count; i++) {
    if (rd_op_in_dialect(ops.items[i], "redist"))
      return false;
    for (int k = 0; k < mlirOperationGetNumResults(ops.items[i]); k++)
      RD_PUSH(module->arena, &values, rd_result(ops.items[i], k));
  }
  for (int i = 0; i < values.count; i++)
    if (rd_is_tensor(values.items[i]) || !rd_element_of(module, values.items[i]))
      return false;
  return true;
}

static void define_function(rd_function *function, MlirOperation callee, const char *name) {
  rd_module *module = function->module;
  rd_code body = rd_code_start(module->arena, 0);
  rd_scope scope = rd_new_scope(function, &body);
  rd_values arguments = rd_arguments(module->ir, rd_body(callee, 0));
  rd_strings parameters = {0};
  for (int i = 0; i < arguments.count; i++) {
    const char *parameter = rd_new_variable(function, "v");
    const char *type = rd_value_type(module, rd_element_of(module, arguments.items[i]));
    rd_bind(&scope, arguments.items[i], parameter);
    RD_PUSH(module->arena, &parameters, rd_format(module->arena, "%s %s", type, parameter));
  }
  MlirValue result = rd_operand(rd_emit_block(&scope, rd_body(callee, 0)), 0);

  rd_code *code = &function->kernels;
  rd_require(module, "kernels/scalar.h");
  rd_blank(code);
  rd_comment(code, "From %s.", rd_source_of(module, callee));
  rd_open(code, "RT_SCALAR %s %s(%s)", rd_value_type(module, rd_element_of(module, result)), name,
          rd_join(module->arena, parameters, ", "));
  rd_code_append(code, &body);
  rd_line(code, "return %s;", rd_scalar(&scope, result));
  rd_close(code);
}

const char *rd_scalar_function_named(rd_function *function, MlirOperation op, MlirAttribute symbol,
                                     const char *role) {
  rd_module *module = function->module;
  const char *text = rd_string_of(module->ir, symbol);
  text = text ? text : "";
  const char *name = rd_map_get_bytes(&module->scalar_functions, text, strlen(text));
  if (name)
    return name;
  name = rd_new_name(module, "%s_%s", function->prefix, role);
  rd_map_put_bytes(&module->scalar_functions, text, strlen(text), name);
  MlirOperation callee = find_function(module, text);
  if (is_scalar_function(module, callee))
    define_function(function, callee, name);
  else
    rd_op_error(module->ir, op, "the %s must name a function of scalars with one result", role);
  return name;
}

const char *rd_scalar_function(rd_function *function, MlirOperation op, const char *attribute) {
  return rd_scalar_function_named(function, op, rd_attribute(op, attribute), attribute);
}
