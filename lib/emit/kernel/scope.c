/* Scopes of scalar values. */
#include "emit/kernel/scope.h"

#include <string.h>

#include "emit/text/literals.h"
#include "emit/text/types.h"

const char *rd_add_parameter(rd_kernel *kernel, rd_parameter parameter) {
  redist_arena *arena = kernel->function->arena;
  const char *key = parameter.name ? parameter.name : rd_format(arena, "=%s", parameter.argument);
  const char *name = rd_map_get_bytes(&kernel->names, key, strlen(key));
  if (name)
    return name;
  if (!parameter.name)
    parameter.name = rd_format(arena, "in%d", kernel->input_count++);
  rd_map_put_bytes(&kernel->names, key, strlen(key), parameter.name);
  RD_PUSH(arena, &kernel->parameters, parameter);
  return parameter.name;
}

const char *rd_kernel_parameter(rd_kernel *kernel, const char *type, const char *name,
                                const char *argument) {
  return rd_add_parameter(kernel, (rd_parameter){.type = type, .name = name, .argument = argument});
}

rd_scope rd_new_scope(rd_function *function, rd_code *code) {
  redist_arena *arena = function->arena;
  return (rd_scope){.module = function->module,
                    .function = function,
                    .code = code,
                    .values = {.arena = arena},
                    .cells = {.arena = arena}};
}

rd_scope rd_inner_scope(rd_scope *outer) {
  rd_scope scope = rd_new_scope(outer->function, outer->code);
  scope.kernel = outer->kernel;
  scope.outer = outer;
  scope.loops = outer->loops;
  return scope;
}

const char *rd_scalar(rd_scope *scope, MlirValue value) {
  rd_module *module = scope->module;
  for (const rd_scope *owner = scope; owner; owner = owner->outer) {
    const char *name = rd_map_get(&owner->values, value.ptr);
    if (name && scope->kernel && !owner->kernel) {
      const char *type = rd_value_type(module, rd_element_of(module, value));
      return rd_kernel_parameter(scope->kernel, rd_format(module->arena, "%s ", type), NULL, name);
    }
    if (name)
      return name;
  }
  /* Any other value that is not bound is that of an op which has had an error. */
  MlirOperation producer = rd_producer(value);
  return rd_is_scalar_constant(producer) ? rd_scalar_literal(module, producer) : "0";
}

void rd_bind(rd_scope *scope, MlirValue value, const char *text) {
  rd_map_put(&scope->values, value.ptr, text);
}

const char *rd_define(rd_scope *scope, const redist_element *element, const char *expression) {
  const char *name = rd_new_variable(scope->function, "v");
  rd_line(scope->code, "const %s %s = %s;", rd_value_type(scope->module, element), name,
          expression);
  return name;
}

void rd_define_result(rd_scope *scope, MlirOperation op, const char *expression) {
  MlirValue result = rd_result(op, 0);
  rd_bind(scope, result, rd_define(scope, rd_element_of(scope->module, result), expression));
}

void rd_emit_op(rd_scope *scope, MlirOperation op) {
  scope->module->emit_op(scope, op);
}

MlirOperation rd_emit_block(rd_scope *scope, MlirBlock block) {
  rd_ops ops = rd_block_ops(scope->module->ir, block);
  for (int i = 0; i + 1 < ops.count; i++)
    rd_emit_op(scope, ops.items[i]);
  return ops.items[ops.count - 1];
}
