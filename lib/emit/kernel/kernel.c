/* A kernel: its parameters, the elements that it reads or computes, and its definition. */
#include "emit/kernel/kernel.h"

#include <string.h>

#include "emit/text/types.h"
#include "schedule/form/generics.h"
#include "schedule/memory/ports.h"

/* From this many points in a call of the function, a kernel is worth the compile time of
 * RT_LARGE_KERNEL. */
enum { LARGE_KERNEL = 1 << 14, POINTS_OF_A_VECTOR = 16, GUESSED_RUNS = 256, MOST_SOURCES = 4 };

static void note_source(rd_kernel *kernel, MlirOperation op) {
  if (kernel->sources.count < MOST_SOURCES)
    rd_push_once(kernel->function->arena, &kernel->sources,
                 rd_source_of(kernel->function->module, op));
}

rd_kernel *rd_kernel_begin(rd_scope *run, MlirOperation op) {
  redist_arena *arena = run->module->arena;
  rd_kernel *kernel = RD_NEW(arena, rd_kernel, 1);
  *kernel = (rd_kernel){.function = run->function,
                        .op = op,
                        .scope = rd_inner_scope(run),
                        .prologue = rd_code_start(arena, 0),
                        .body = rd_code_start(arena, 0),
                        .names = {.arena = arena}};
  if (rd_op_is(op, "linalg.generic"))
    kernel->generic = rd_generic_read(run->module->ir, op);
  kernel->outer_variable_count = run->function->variable_count;
  run->function->variable_count = 0;
  kernel->scope.kernel = kernel;
  kernel->scope.code = &kernel->body;
  note_source(kernel, op);
  rd_require(run->module, "kernels/scalar.h");
  return kernel;
}

const char *rd_kernel_output(rd_kernel *kernel, const rd_tile *tile) {
  rd_module *module = kernel->function->module;
  const char *type = rd_format(module->arena, "%s *", rd_memory_type(module, tile->element));
  const char *name =
      rd_format(module->arena, "out%d", (int)mlirOpResultGetResultNumber(tile->value));
  return rd_add_parameter(kernel,
                          (rd_parameter){type, name, tile->buffer->name, tile->buffer, true});
}

const char *rd_kernel_input(rd_kernel *kernel, const rd_tile *tile) {
  rd_module *module = kernel->function->module;
  const char *type = rd_format(module->arena, "const %s *", rd_memory_type(module, tile->element));
  return rd_add_parameter(kernel,
                          (rd_parameter){type, NULL, tile->buffer->name, tile->buffer, false});
}

static const char *load(rd_scope *scope, const rd_tile *tile, const rd_index *subscripts) {
  rd_module *module = scope->module;
  const char *offset = rd_tile_offset(scope, tile, subscripts);
  const char *name = scope->kernel ? rd_kernel_input(scope->kernel, tile) : tile->buffer->name;
  const char *cell = rd_format(module->arena, "%s[%s]", name, offset);
  return rd_define(scope, tile->element, rd_from_memory(module, tile->element, cell));
}

rd_index *rd_subscripts_in(rd_scope *scope, MlirOperation op, const rd_generic *generic,
                           const rd_access *access, const rd_tile *tile, const rd_index *loops) {
  int count = generic->loop_count;
  return rd_subscripts_at(scope->module->arena, access, count,
                          rd_loops_in(scope, op, count, loops, tile));
}

/* A scope for the body of a generic at one point, with the arguments that it uses bound. */
static rd_scope enter_body(rd_scope *scope, MlirOperation op, const rd_generic *generic,
                           const rd_index *loops, int bound) {
  rd_scope body = rd_inner_scope(scope);
  body.shares_block = true;
  body.loops = rd_loops_in(scope, op, generic->loop_count, loops, NULL);
  for (int i = 0; i < bound; i++) {
    if (!rd_body_reads(op, i))
      continue;
    const rd_access *access = &generic->accesses[i];
    const rd_tile *tile = rd_tile_of(scope->function, access->value);
    const rd_index *at = rd_subscripts_in(scope, op, generic, access, tile, loops);
    rd_bind(&body, mlirBlockGetArgument(rd_body(op, 0), i),
            tile ? rd_tile_element(scope, tile, at) : rd_scalar(scope, access->value));
  }
  return body;
}

static const char **yield_values(rd_scope *body, MlirOperation op) {
  rd_values yielded = rd_operands(body->module->ir, rd_emit_block(body, rd_body(op, 0)));
  const char **values = RD_NEW(body->module->arena, const char *, yielded.count);
  for (int k = 0; k < yielded.count; k++)
    values[k] = rd_scalar(body, yielded.items[k]);
  return values;
}

/* Sets the indices of the loops that reduce to their nth point. False if there are not so many. */
static bool find_term(const rd_generic *generic, int64_t n, rd_index *loops) {
  for (int loop = generic->loop_count - 1; loop >= 0; loop--)
    if (generic->reduces[loop]) {
      loops[loop].offset = n % rd_loop_size(generic, loop);
      n /= rd_loop_size(generic, loop);
    }
  return n == 0;
}

/* A map has one term, and a reduction that is fused a few. */
static const char *compute(rd_scope *scope, const rd_tile *tile, const rd_index *subscripts) {
  redist_arena *arena = scope->module->arena;
  MlirOperation op = rd_producer(tile->value);
  rd_generic generic = rd_generic_read(scope->module->ir, op);
  rd_index *loops = rd_loops_at(arena, &generic, subscripts);
  const char *total = NULL;
  note_source(scope->kernel, op);
  for (int64_t n = 0; find_term(&generic, n, loops); n++) {
    rd_scope body = enter_body(scope, op, &generic, loops, generic.input_count + !total);
    if (total)
      rd_bind(&body, mlirBlockGetArgument(rd_body(op, 0), generic.input_count), total);
    total = yield_values(&body, op)[0];
  }
  return total;
}

const char *rd_tile_element(rd_scope *scope, const rd_tile *tile, const rd_index *subscripts) {
  if (!scope->kernel)
    return load(scope, tile, subscripts);
  rd_text key = {.arena = scope->module->arena};
  rd_text_append(&key, (const char *)&tile, sizeof tile);
  for (int d = 0; d < tile->shape.count; d++)
    rd_text_printf(&key, ",%s", rd_index_text(key.arena, subscripts[d]));
  const char *value = NULL;
  for (const rd_scope *owner = scope; owner && !value; owner = owner->outer)
    value = rd_map_get_bytes(&owner->cells, key.data, key.length);
  if (value)
    return value;
  value = tile->fused ? compute(scope, tile, subscripts) : load(scope, tile, subscripts);
  while (scope->shares_block)
    scope = scope->outer;
  rd_map_put_bytes(&scope->cells, key.data, key.length, value);
  return value;
}

const char **rd_kernel_body(rd_scope *scope, const rd_index *loops, const char *const *outs) {
  MlirOperation op = scope->kernel->op;
  const rd_generic *generic = &scope->kernel->generic;
  rd_scope body = enter_body(scope, op, generic, loops,
                             generic->input_count + (outs ? 0 : generic->output_count));
  for (int k = 0; outs && k < generic->output_count; k++)
    rd_bind(&body, mlirBlockGetArgument(rd_body(op, 0), generic->input_count + k), outs[k]);
  return yield_values(&body, op);
}

const char **rd_kernel_terms(rd_scope *scope, const rd_index *loops) {
  MlirOperation op = scope->kernel->op;
  const rd_generic *generic = &scope->kernel->generic;
  rd_scope body = enter_body(scope, op, generic, loops, generic->input_count);
  const char **terms = RD_NEW(scope->module->arena, const char *, generic->input_count);
  for (int i = 0; i < generic->input_count; i++)
    terms[i] = rd_scalar(&body, mlirBlockGetArgument(rd_body(op, 0), i));
  return terms;
}

const char **rd_kernel_fold(rd_scope *scope, const rd_index *loops, const char *const *terms,
                            const char *const *outs) {
  MlirOperation op = scope->kernel->op;
  const rd_generic *generic = &scope->kernel->generic;
  rd_scope body = enter_body(scope, op, generic, loops, 0);
  for (int i = 0; i < generic->input_count + generic->output_count; i++)
    rd_bind(&body, mlirBlockGetArgument(rd_body(op, 0), i),
            i < generic->input_count ? terms[i] : outs[i - generic->input_count]);
  return yield_values(&body, op);
}

static bool is_large(const rd_kernel *kernel) {
  rd_ir *ir = kernel->function->module->ir;
  double points = rd_op_is(kernel->op, "linalg.generic")
                      ? rd_typical_points(ir, &kernel->generic)
                      : rd_typical_cells(ir, rd_operand(kernel->op, 1));
  double runs = kernel->function->runs < 0 ? GUESSED_RUNS : (double)kernel->function->runs;
  return points >= POINTS_OF_A_VECTOR && points * runs >= LARGE_KERNEL;
}

/* The output that is written over what the parameter reads, or NULL. */
static const rd_parameter *output_over(const rd_kernel *kernel, const rd_parameter *input) {
  for (int i = 0; input->buffer && !input->written && i < kernel->parameters.count; i++)
    if (kernel->parameters.items[i].written && kernel->parameters.items[i].buffer == input->buffer)
      return &kernel->parameters.items[i];
  return NULL;
}

static bool may_alias(const rd_kernel *kernel, const rd_parameter *one) {
  for (int i = 0; one->buffer && i < kernel->parameters.count; i++) {
    const rd_parameter *other = &kernel->parameters.items[i];
    if (other->buffer && one->written != other->written &&
        rd_may_be_one_memory(kernel->function->schedule, kernel->op,
                             (one->written ? other : one)->buffer,
                             (one->written ? one : other)->buffer))
      return true;
  }
  return false;
}

bool rd_kernel_may_alias(const rd_kernel *kernel) {
  for (int i = 0; i < kernel->parameters.count; i++)
    if (kernel->parameters.items[i].written && may_alias(kernel, &kernel->parameters.items[i]))
      return true;
  return false;
}

/* The layers of a model repeat their kernels, and each takes time to compile. */
static const char *define_once(rd_kernel *kernel, const char *head, const char *purpose,
                               const char *parameters) {
  rd_function *function = kernel->function;
  const char *text =
      rd_format(function->arena, "%s(%s)%s%s", head, parameters,
                rd_text_string(&kernel->prologue.text), rd_text_string(&kernel->body.text));
  const char *name = rd_map_get_bytes(&function->kernel_names, text, strlen(text));
  if (name)
    return name;
  name = rd_new_name(function->module, "%s_%s%d", function->prefix, purpose,
                     (int)function->kernel_names.count);
  rd_map_put_bytes(&function->kernel_names, text, strlen(text), name);
  rd_code *code = &function->kernels;
  rd_blank(code);
  rd_comment(code, "From %s.", rd_join(function->arena, kernel->sources, ", "));
  rd_open(code, "%s %s(%s)", head, name, parameters);
  rd_code_append(code, &kernel->prologue);
  rd_code_append(code, &kernel->body);
  rd_close(code);
  return name;
}

const char *rd_kernel_end(rd_kernel *kernel, const char *type, const char *purpose) {
  rd_function *function = kernel->function;
  redist_arena *arena = function->arena;
  rd_strings declarations = {0}, arguments = {0};
  for (int i = 0; i < kernel->parameters.count; i++) {
    const rd_parameter *parameter = &kernel->parameters.items[i];
    const rd_parameter *over = output_over(kernel, parameter);
    if (over) {
      rd_line(&kernel->prologue, "%s%s = %s;", parameter->type, parameter->name, over->name);
      continue;
    }
    bool apart = parameter->buffer && !may_alias(kernel, parameter);
    RD_PUSH(arena, &declarations,
            rd_format(arena, "%s%s%s", parameter->type, apart ? "restrict " : "", parameter->name));
    RD_PUSH(arena, &arguments, parameter->argument);
  }
  function->variable_count = kernel->outer_variable_count;
  const char *large = kernel->large_linkage ? kernel->large_linkage : "RT_LARGE_KERNEL";
  const char *head = rd_format(arena, "%s %s", is_large(kernel) ? large : "static", type);
  const char *name = define_once(kernel, head, purpose,
                                 declarations.count ? rd_join(arena, declarations, ", ") : "void");
  return rd_format(arena, "%s(%s)", name, rd_join(arena, arguments, ", "));
}

void rd_kernel_finish(rd_kernel *kernel, const char *purpose) {
  rd_function *function = kernel->function;
  rd_code call = rd_code_start(function->arena, 0);
  rd_line(&call, "%s;", rd_kernel_end(kernel, "void", purpose));
  rd_emit_on_holders(function, rd_tile_of(function, rd_result(kernel->op, 0)), &call);
}
