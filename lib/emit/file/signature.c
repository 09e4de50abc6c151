#include "emit/file/signature.h"

#include <inttypes.h>

#include "layout/print.h"

rd_port_description rd_describe_port(const rd_function *function, int port) {
  redist_arena *arena = function->arena;
  const rd_port_facts *facts = &function->interface.items[port];
  return (rd_port_description){facts->name, rd_element_string(arena, facts->element),
                               rd_layout_string(arena, facts->layout), facts->element->size,
                               facts->donated_to};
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
