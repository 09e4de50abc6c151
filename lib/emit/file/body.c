/* Translating the body of one public function: its arguments, its ops and its results. */
#include "emit/file/body.h"

#include <string.h>

#include "emit/file/sizes.h"
#include "emit/kernel/scope.h"
#include "emit/text/types.h"
#include "layout/compare.h"
#include "schedule/verify.h"
#include "support/checked.h"

rd_function *rd_function_start(rd_module *module, MlirOperation op) {
  redist_arena *arena = module->arena;
  rd_function *function = RD_NEW(arena, rd_function, 1);
  *function = (rd_function){.module = module,
                            .arena = arena,
                            .op = op,
                            .symbol = rd_string_of(module->ir, rd_attribute(op, "sym_name")),
                            .runs = 1,
                            .kernels = rd_code_start(arena, 0),
                            .run = rd_code_start(arena, 0)};
  return function;
}

static const redist_mesh *line_of_ranks(redist_arena *arena, int64_t size, const int32_t *devices) {
  redist_mesh mesh = {1, RD_COPY(arena, redist_axis, (&(redist_axis){"ranks", size}), 1), devices};
  return RD_COPY(arena, redist_mesh, &mesh, 1);
}

/* Scalars are on every rank that is in one of the function's meshes. */
static const redist_mesh *mesh_of_scalars(const rd_function *function) {
  redist_arena *arena = function->arena;
  if (function->schedule->meshes.count == 1)
    return function->schedule->meshes.items[0];
  int span = 0;
  for (int i = 0; i < function->schedule->meshes.count; i++) {
    const redist_mesh *mesh = function->schedule->meshes.items[i];
    if (!rd_mesh_is_static(mesh))
      return line_of_ranks(arena, REDIST_DYNAMIC, NULL);
    span = redist_mesh_span(mesh) > span ? redist_mesh_span(mesh) : span;
  }
  bool *used = RD_NEW(arena, bool, span);
  for (int i = 0; i < function->schedule->meshes.count; i++)
    for (int64_t p = 0; p < redist_mesh_size(function->schedule->meshes.items[i]); p++)
      used[redist_mesh_rank(function->schedule->meshes.items[i], p)] = true;
  int32_t *devices = RD_NEW(arena, int32_t, span);
  int count = 0;
  for (int rank = 0; rank < span; rank++)
    if (used[rank])
      devices[count++] = rank;
  return line_of_ranks(arena, span ? count : REDIST_DYNAMIC, count == span ? NULL : devices);
}

static int scalar_layout(rd_function *function, int *known) {
  if (*known < 0)
    *known =
        rd_layout_index(function->schedule,
                        rd_layout_replicated(function->arena, mesh_of_scalars(function), 0, NULL));
  return *known;
}

static const redist_element *port_element(rd_function *function, rd_port port, int index,
                                          MlirValue value) {
  rd_ir *ir = function->module->ir;
  const redist_element *element = rd_element_of(function->module, value), *named = NULL;
  const char *name =
      rd_string_of(ir, rd_port_attribute(function->op, port, index, "redist.element"));
  if (!name)
    return element;
  if (redist_element_parse(ir->arena, name, strlen(name), &named, NULL) == REDIST_OK &&
      named->size == element->size)
    return named;
  rd_op_error(ir, function->op, "redist.element \"%s\" is not a type of the size of %s",
              rd_quote_text(ir->arena, name), element->name);
  return element;
}

static void find_ports(rd_function *function, rd_values arguments, rd_values results) {
  int scalars = -1;
  function->argument_count = arguments.count;
  function->result_count = results.count;
  for (int i = 0; i < arguments.count + results.count; i++) {
    bool is_result = i >= arguments.count;
    int index = is_result ? i - arguments.count : i;
    MlirValue value = is_result ? results.items[index] : arguments.items[index];
    const rd_tile *tile = rd_tile_of(function, value);
    rd_port_info port = {rd_format(function->arena, is_result ? "result%d" : "arg%d", index),
                         tile ? tile->layout_index : scalar_layout(function, &scalars),
                         port_element(function, is_result ? RD_RESULT : RD_ARGUMENT, index, value)};
    RD_PUSH(function->arena, &function->ports, port);
  }
  if (function->schedule->layouts.count == 0)
    scalar_layout(function, &scalars);
}

static void take_argument(rd_scope *run, const rd_port_info *port, MlirValue value) {
  rd_module *module = run->module;
  const redist_element *element = rd_element_of(module, value);
  const char *type = rd_memory_type(module, element), *name = port->name;
  if (strcmp(type, rd_memory_type(module, port->element)) != 0) {
    name = rd_format(module->arena, "%s_%s", name, element->name);
    rd_line(run->code, "const %s *%s = (const %s *)%s;", type, name, type, port->name);
  }
  rd_tile *tile = rd_tile_of(run->function, value);
  if (tile) {
    tile->buffer->name = name;
  } else if (rd_is_used(value)) {
    const char *cell = rd_format(module->arena, "*%s", name);
    rd_bind(run, value, rd_define(run, element, rd_from_memory(module, element, cell)));
  }
}

/* A returned buffer starts at its result's memory, but may end elsewhere if it is swapped. */
static void give_results(rd_scope *run, rd_values results) {
  rd_function *function = run->function;
  rd_module *module = run->module;
  rd_blank(run->code);
  for (int k = 0; k < results.count; k++) {
    const char *name = function->ports.items[function->argument_count + k].name;
    const rd_tile *tile = rd_tile_of(function, results.items[k]);
    const redist_element *element = rd_element_of(module, results.items[k]);
    if (!tile)
      rd_line(run->code, "*(%s *)%s = %s;", rd_memory_type(module, element), name,
              rd_to_memory(module, element, rd_scalar(run, results.items[k])));
    else if (tile->buffer->swapped)
      rd_emit_copy(function, name, tile);
  }
}

void rd_translate_body(rd_function *function) {
  rd_ir *ir = function->module->ir;
  MlirBlock body = rd_body(function->op, 0);
  rd_schedule *schedule = function->schedule = rd_read_schedule(ir, function->op, RD_WITH_HOMES);
  if (!schedule)
    return;
  for (int i = 0; i < schedule->buffers.count; i++)
    schedule->buffers.items[i]->name =
        rd_format(ir->arena, "tile%d", schedule->buffers.items[i]->number);
  rd_values arguments = rd_arguments(ir, body);
  rd_values results = rd_operands(ir, mlirBlockGetTerminator(body));
  find_ports(function, arguments, results);

  rd_scope run = rd_new_scope(function, &function->run);
  for (int i = 0; i < arguments.count; i++)
    take_argument(&run, &function->ports.items[i], arguments.items[i]);
  rd_emit_block(&run, body);
  give_results(&run, results);
  function->size_count = (int)rd_max(function->size_count, schedule->size_count);
  rd_translate_sizes(function);
}
