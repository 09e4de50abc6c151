/* Calls of functions that the program does not define: the user's, and those of lib/kernels. */
#include <inttypes.h>
#include <string.h>

#include "emit/ops/ops.h"
#include "emit/text/amalgam.h"
#include "emit/text/names.h"
#include "emit/text/types.h"
#include "ir/call.h"
#include "support/scanner.h"

typedef struct {
  const char *result;
  rd_strings parameters;
} prototype;

typedef struct {
  const char *text, *alias;
} declaration;

static void declare_in_header(rd_module *module, const char *text, const char *rule) {
  rd_blank(&module->types);
  rd_comment(
      &module->types, "Define this. It gets %s.",
      rule ? rd_format(module->arena, "tiles, by the rule %s", rd_quote_text(module->arena, rule))
           : "whole arrays");
  rd_text_put(&module->types.text, "#ifdef __cplusplus\nextern \"C\"\n#endif\n");
  rd_line(&module->types, "%s;", text);
}

/* Gives a name for the function that no variable of the program hides. A function of scalars stays
 * out of the header, since it is often the C library's, which C++ declares otherwise. */
static const char *declare(rd_module *module, MlirOperation op, const char *callee,
                           prototype type) {
  redist_arena *arena = module->arena;
  const char *name = rd_identifier(arena, callee), *key = rd_format(arena, "%s()", name);
  const char *list = type.parameters.count ? rd_join(arena, type.parameters, ", ") : "void";
  const char *text = rd_format(arena, "%s %s(%s)", type.result, name, list);
  const declaration *known = rd_map_get_bytes(&module->scalar_functions, key, strlen(key));
  if (known && strcmp(known->text, text) != 0)
    rd_op_error(module->ir, op,
                "this needs %s, but another call needs %s; give one a redist.callee", text,
                known->text);
  else if (rd_op_is(op, "redist.call"))
    rd_check_call_settings(module->ir, op, name, &module->scalar_functions);
  if (known)
    return known->alias;
  if (strcmp(rd_take_name(&module->names, name), name) != 0)
    rd_op_error(module->ir, op, "the generated C has a %s of its own; choose another name", name);
  declaration *made = RD_NEW(arena, declaration, 1);
  *made = (declaration){text, rd_new_name(module, "call_%s", name)};
  rd_map_put_bytes(&module->scalar_functions, key, strlen(key), made);
  if (rd_op_is(op, "redist.call"))
    declare_in_header(module, text, rd_call_read(module->ir, op).rule);
  else
    rd_line(&module->elements, "%s;", text);
  rd_line(&module->elements, "static %s (*const %s)(%s) = %s;", type.result, made->alias, list,
          name);
  return made->alias;
}

static const char *scalar_type(rd_module *module, MlirOperation op, MlirType type) {
  const redist_element *element = rd_element_of_type(module->ir, op, type);
  if (element && rd_is_computable(element) && !rd_is_half(element))
    return rd_memory_type(module, element);
  if (element)
    rd_op_error(module->ir, op, "a C function cannot take or give a scalar of type %s",
                element->name);
  return "int";
}

static bool is_declaration(rd_module *module, const char *symbol) {
  rd_ops defined = rd_functions(module->ir, module->op);
  for (int i = 0; i < defined.count; i++)
    if (strcmp(rd_string_of(module->ir, rd_attribute(defined.items[i], "sym_name")), symbol) == 0)
      return false;
  return true;
}

void rd_emit_scalar_call(rd_scope *scope, MlirOperation op) {
  rd_module *module = scope->module;
  rd_values operands = rd_operands(module->ir, op), results = rd_results(module->ir, op);
  const char *symbol = rd_string_of(module->ir, rd_attribute(op, "callee"));
  if (results.count > 1 || !is_declaration(module, symbol)) {
    rd_op_error(module->ir, op, "only an external function with at most one result can be called");
    return;
  }
  prototype type = {.result = results.count
                                  ? scalar_type(module, op, mlirValueGetType(results.items[0]))
                                  : "void"};
  rd_strings arguments = {0};
  for (int i = 0; i < operands.count; i++) {
    RD_PUSH(module->arena, &type.parameters,
            scalar_type(module, op, mlirValueGetType(operands.items[i])));
    RD_PUSH(module->arena, &arguments, rd_scalar(scope, operands.items[i]));
  }
  const char *call = rd_format(module->arena, "%s(%s)", declare(module, op, symbol, type),
                               rd_join(module->arena, arguments, ", "));
  if (results.count)
    rd_define_result(scope, op,
                     rd_from_memory(module, rd_element_of(module, results.items[0]), call));
  else
    rd_line(scope->code, "%s;", call);
}

/* `type` is the one that the user wrote, which may be unsigned. */
static void pass(rd_scope *run, MlirOperation op, MlirValue value, MlirType type, const char *name,
                 prototype *declared, rd_strings *arguments) {
  rd_module *module = run->module;
  redist_arena *arena = module->arena;
  const rd_tile *tile = rd_tile_of(run->function, value);
  const redist_element *element = rd_element_of_type(module->ir, op, type);
  if (!element)
    return;
  if (!tile) {
    RD_PUSH(arena, &declared->parameters,
            rd_format(arena, "%s %s", scalar_type(module, op, type), name));
    RD_PUSH(arena, arguments, rd_scalar(run, value));
    return;
  }
  const char *pointer =
      rd_format(arena, "%s%s *", mlirOperationEqual(rd_producer(value), op) ? "" : "const ",
                rd_memory_type(module, element));
  RD_PUSH(arena, &declared->parameters,
          rd_format(arena, "%s%s, const redist_tile *%s_tile", pointer, name, name));
  RD_PUSH(arena, arguments,
          rd_format(arena, "%s%s, rt_describe_tile(&tiles[%d], %" PRId64 ", &(redist_tile){0})",
                    element == tile->element ? "" : rd_format(arena, "(%s)", pointer),
                    tile->buffer->name, tile->layout_index, tile->element->size));
}

static void call_users_function(rd_scope *run, MlirOperation op, rd_call call, rd_code *code) {
  redist_arena *arena = run->module->arena;
  bool has_signature = !mlirTypeIsNull(call.signature);
  prototype type = {.result = "void"};
  rd_strings arguments = {0};
  for (int i = 0; i < call.operands.count; i++)
    pass(run, op, call.operands.items[i],
         has_signature ? mlirFunctionTypeGetInput(call.signature, i)
                       : mlirValueGetType(call.operands.items[i]),
         rd_format(arena, "arg%d", i), &type, &arguments);
  for (int r = 0; r < call.results.count; r++)
    pass(run, op, rd_result(op, r),
         has_signature ? mlirFunctionTypeGetResult(call.signature, r) : call.results.items[r],
         rd_format(arena, "result%d", r), &type, &arguments);
  rd_line(code, "%s(%s);", declare(run->module, op, call.callee, type),
          rd_join(arena, arguments, ", "));
}

static bool is_word(const char *text) {
  const char *end = text;
  while (*end == '-' || rd_is_word_byte(*end))
    end++;
  return !*end;
}

static const char *kernel_call(rd_scope *run, MlirOperation op, rd_call call) {
  rd_module *module = run->module;
  redist_arena *arena = module->arena;
  if (!rd_runtime_has_source(arena, call.header) || !is_word(call.callee) ||
      !rd_runtime_uses(call.callee) || (call.library && !is_word(call.library))) {
    rd_op_error(module->ir, op, "redist has no kernel %s in %s", rd_quote_text(arena, call.callee),
                rd_quote_text(arena, call.header));
    return "0";
  }
  rd_require(module, call.header);
  if (call.library)
    rd_push_once(arena, &module->libraries, call.library);
  rd_values tensors = rd_call_tensors(module->ir, op);
  rd_strings operands = {0};
  for (int t = 0; t < tensors.count; t++) {
    const rd_tile *tile = rd_tile_of(run->function, tensors.items[t]);
    RD_PUSH(arena, &operands,
            rd_format(arena, "{(void *)%s, &tiles[%d]}", tile->buffer->name, tile->layout_index));
  }
  return rd_format(arena, "%s(context, (const rt_operand[]){%s}, %s)", call.callee,
                   rd_join(arena, operands, ", "),
                   rd_array_literal(arena, "int64_t", call.constants.items, call.constants.count));
}

void rd_emit_call(rd_scope *run, MlirOperation op) {
  rd_function *function = run->function;
  rd_module *module = run->module;
  rd_call call = rd_call_read(module->ir, op);
  const rd_tile *first = rd_tile_of(function, rd_call_tensors(module->ir, op).items[0]);
  rd_blank(run->code);
  rd_comment(run->code, "%s, from %s.", rd_quote_text(module->arena, call.callee),
             rd_source_of(module, op));
  if (call.header) {
    const char *text = kernel_call(run, op, call);
    rd_emit_checked(function, rd_is_held_by_all(function, first)
                                  ? text
                                  : rd_format(module->arena, "tiles[%d].held ? %s : 0",
                                              first->layout_index, text));
    return;
  }
  rd_code statement = rd_code_start(module->arena, 0);
  call_users_function(run, op, call, &statement);
  rd_emit_on_holders(function, first, &statement);
}
