#include "emit/file/signature.h"

#include <inttypes.h>

#include "layout/print.h"

rd_port_description rd_describe_port(const rd_function *function, int port) {
  redist_arena *arena = function->arena;
  const rd_port_info *info = &function->ports.items[port];
  rd_port side = port < function->argument_count ? RD_ARGUMENT : RD_RESULT;
  int index = side == RD_ARGUMENT ? port : port - function->argument_count;
  const char *name = rd_string_of(function->module->ir,
                                  rd_port_attribute(function->op, side, index, "redist.name"));
  return (rd_port_description){
      .name = name ? name : info->name,
      .element = rd_element_string(arena, info->element),
      .layout = rd_layout_string(arena, function->schedule->layouts.items[info->layout_index]),
      .element_bytes = info->element->size,
      .donated_to =
          rd_integer_of(rd_port_attribute(function->op, side, index, "redist.donated_to"), -1)};
}

void rd_write_signature(const rd_function *function, rd_code *code) {
  redist_arena *arena = function->arena;
  const char *tables = "NULL, NULL";
  if (function->ports.count > 0) {
    rd_open(code, "static const redist_port ports[] =");
    for (int i = 0; i < function->ports.count; i++) {
      rd_port_description port = rd_describe_port(function, i);
      rd_line(code, "{%s, %s, %s, %" PRId64 ", %" PRId64 "},", rd_string_literal(arena, port.name),
              rd_string_literal(arena, port.element), rd_string_literal(arena, port.layout),
              port.element_bytes, port.donated_to);
    }
    rd_close_with(code, "};");
    tables = rd_format(arena, "ports, ports + %d", function->argument_count);
  }
  rd_line(code, "static const redist_signature signature = {%s, %d, %d, %d, %s};",
          rd_string_literal(arena, function->symbol), function->size_count,
          function->argument_count, function->result_count, tables);
  rd_line(code, "return &signature;");
}
