/* Translating the body of one public function: its arguments, its ops and its results. */
#include "emit/file/body.h"

#include <string.h>

#include "emit/file/sizes.h"
#include "emit/kernel/scope.h"
#include "emit/text/types.h"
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
                            .kernel_names = {.arena = arena},
                            .kernels = rd_code_start(arena, 0),
                            .run = rd_code_start(arena, 0)};
  return function;
}

static void find_ports(rd_function *function) {
  rd_schedule *schedule = function->schedule;
  rd_meshes meshes = {schedule->meshes.items, schedule->meshes.count, 0};
  rd_interface all = function->interface = rd_read_interface(schedule->ir, function->op, meshes);
  function->argument_count = all.argument_count;
  function->result_count = all.count - all.argument_count;
  for (int i = 0; i < all.count; i++) {
    int result = i - all.argument_count;
    rd_port_info port = {result < 0 ? rd_format(function->arena, "arg%d", i)
                                    : rd_format(function->arena, "result%d", result),
                         rd_layout_index(schedule, all.items[i].layout), all.items[i].element};
    RD_PUSH(function->arena, &function->ports, port);
  }
  if (schedule->layouts.count == 0)
    rd_layout_index(schedule, all.scalars);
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
  find_ports(function);

  rd_scope run = rd_new_scope(function, &function->run);
  for (int i = 0; i < arguments.count; i++)
    take_argument(&run, &function->ports.items[i], arguments.items[i]);
  rd_emit_block(&run, body);
  give_results(&run, results);
  function->size_count = (int)rd_max(function->size_count, schedule->size_count);
  rd_translate_sizes(function);
}
