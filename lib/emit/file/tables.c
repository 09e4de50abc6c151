/* The static data that describes a function to the runtime. */
#include "emit/file/tables.h"

#include <inttypes.h>
#include <string.h>

#include "emit/state/sites.h"
#include "emit/text/types.h"
#include "ir/host.h"
#include "layout/print.h"

/* "min_unsigned" becomes REDIST_<group>MIN_UNSIGNED. */
static const char *enumerator(redist_arena *arena, const char *group, const char *name) {
  char *upper = rd_string(arena, name, strlen(name));
  for (char *at = upper; *at; at++)
    *at = *at >= 'a' && *at <= 'z' ? (char)(*at - 'a' + 'A') : *at;
  return rd_format(arena, "REDIST_%s%s", group, upper);
}

static const char *size_literal(redist_arena *arena, int64_t size) {
  if (size == REDIST_DYNAMIC)
    return "REDIST_DYNAMIC";
  return size < 0 ? rd_format(arena, "REDIST_SIZE(%" PRId64 ")", REDIST_SIZE(size))
                  : rd_integer_literal(arena, size);
}

static const char *list_literal(redist_arena *arena, const char *type, rd_strings items) {
  return items.count ? rd_format(arena, "(const %s[]){%s}", type, rd_join(arena, items, ", "))
                     : "NULL";
}

static const char *mesh_literal(redist_arena *arena, const redist_mesh *mesh) {
  rd_strings axes = {0}, devices = {0};
  for (int a = 0; a < mesh->axis_count; a++)
    RD_PUSH(arena, &axes,
            rd_format(arena, "{%s, %s}", rd_string_literal(arena, mesh->axes[a].name),
                      size_literal(arena, mesh->axes[a].size)));
  for (int64_t p = 0; mesh->devices && p < redist_mesh_size(mesh); p++)
    RD_PUSH(arena, &devices, rd_integer_literal(arena, mesh->devices[p]));
  return rd_format(arena, "{%d, %s, %s}", mesh->axis_count,
                   list_literal(arena, "redist_axis", axes),
                   list_literal(arena, "int32_t", devices));
}

static const char *part_literal(redist_arena *arena, redist_part part) {
  return rd_format(arena, "{%d, %" PRId64 ", %" PRId64 "}", part.axis, part.before, part.size);
}

static void add_number(rd_text *text, const char *member, int64_t value) {
  if (value)
    rd_text_printf(text, ", .%s = %" PRId64, member, value);
}

static void add_split(rd_text *text, const redist_layout *layout, int d) {
  const redist_dim *dim = &layout->dims[d];
  if (dim->split != REDIST_SPLIT_CEIL)
    rd_text_printf(text, ", .split = %s",
                   enumerator(text->arena, "SPLIT_", rd_split_name(dim->split)));
  add_number(text, "cycle", dim->cycle);
  add_number(text, "first_block", dim->first_block);
  if (dim->split != REDIST_SPLIT_SIZES && dim->split != REDIST_SPLIT_INDICES)
    return;
  int64_t blocks = redist_block_count(layout, d);
  rd_text_printf(text, ", .offsets = %s",
                 rd_array_literal(text->arena, "int64_t", dim->offsets, blocks + 1));
  if (dim->split == REDIST_SPLIT_INDICES)
    rd_text_printf(text, ", .indices = %s",
                   rd_array_literal(text->arena, "int64_t", dim->indices, dim->offsets[blocks]));
}

static const char *dim_literal(redist_arena *arena, const redist_layout *layout, int d) {
  const redist_dim *dim = &layout->dims[d];
  rd_text text = {.arena = arena};
  rd_text_printf(&text, "{.extent = %s", size_literal(arena, dim->extent));
  rd_strings parts = {0};
  for (int i = 0; i < dim->part_count; i++)
    RD_PUSH(arena, &parts, part_literal(arena, dim->parts[i]));
  if (parts.count)
    rd_text_printf(&text, ", .part_count = %d, .parts = %s", parts.count,
                   list_literal(arena, "redist_part", parts));
  add_split(&text, layout, d);
  add_number(&text, "halo_low", dim->halo_low);
  add_number(&text, "halo_high", dim->halo_high);
  if (dim->window.stride)
    rd_text_printf(&text, ", .window = {%s, %" PRId64 ", %" PRId64 "}",
                   size_literal(arena, dim->window.extent), dim->window.stride, dim->window.offset);
  if (dim->edge != REDIST_EDGE_ZERO)
    rd_text_printf(&text, ", .edge = REDIST_EDGE_%s",
                   dim->edge == REDIST_EDGE_CLIP ? "CLIP" : "PERIODIC");
  rd_text_put(&text, "}");
  return rd_text_string(&text);
}

static const char *partial_literal(redist_arena *arena, redist_partial partial) {
  static const char *const reductions[] = {[REDIST_SUM] = "SUM",
                                           [REDIST_PROD] = "PROD",
                                           [REDIST_MIN] = "MIN",
                                           [REDIST_MAX] = "MAX",
                                           [REDIST_AND] = "AND",
                                           [REDIST_OR] = "OR",
                                           [REDIST_XOR] = "XOR",
                                           [REDIST_MIN_UNSIGNED] = "MIN_UNSIGNED",
                                           [REDIST_MAX_UNSIGNED] = "MAX_UNSIGNED",
                                           [REDIST_MIN_NUMBER] = "MIN_NUMBER",
                                           [REDIST_MAX_NUMBER] = "MAX_NUMBER"};
  return rd_format(arena, "{%s, REDIST_%s}", part_literal(arena, partial.part),
                   reductions[partial.reduction]);
}

static const char *layout_literal(redist_arena *arena, const redist_layout *layout,
                                  const char *mesh) {
  rd_strings dims = {0}, partials = {0};
  for (int d = 0; d < layout->dim_count; d++)
    RD_PUSH(arena, &dims, dim_literal(arena, layout, d));
  for (int i = 0; i < layout->partial_count; i++)
    RD_PUSH(arena, &partials, partial_literal(arena, layout->partials[i]));
  return rd_format(arena, "{&%s, %d, %s, %d, %s, NULL}", mesh, dims.count,
                   list_literal(arena, "redist_dim", dims), partials.count,
                   list_literal(arena, "redist_partial", partials));
}

/* The name of the mesh's table, which this writes if `written` lacks it. */
static const char *mesh_table(rd_function *function, rd_code *code, rd_map *written,
                              const redist_mesh *mesh) {
  const char *literal = mesh_literal(function->arena, mesh);
  const char *name = rd_map_get_bytes(written, literal, strlen(literal));
  if (!name) {
    name = rd_new_name(function->module, "%s_mesh", function->prefix);
    rd_map_put_bytes(written, literal, strlen(literal), name);
    rd_comment(code, "%s", rd_quote_text(function->arena, rd_mesh_string(function->arena, mesh)));
    rd_line(code, "static const redist_mesh %s = %s;", name, literal);
  }
  return name;
}

static void write_layouts(rd_function *function, rd_code *code) {
  rd_map written = {.arena = function->arena};
  rd_code table = rd_code_start(function->arena, 0);
  rd_open(&table, "static const redist_layout %s_layouts[] =", function->prefix);
  for (int k = 0; k < function->schedule->layouts.count; k++) {
    const redist_layout *layout = function->schedule->layouts.items[k];
    const char *mesh = mesh_table(function, code, &written, layout->mesh);
    rd_comment(&table, "%d: %s", k, rd_describe_layout(function, layout));
    rd_line(&table, "%s,", layout_literal(function->arena, layout, mesh));
  }
  rd_close_with(&table, "};");
  rd_code_append(code, &table);
}

/* Gives the table's name, or NULL if it is empty. */
static const char *write_table(rd_function *function, rd_code *code, const char *type,
                               const char *suffix, rd_strings rows) {
  if (rows.count == 0)
    return "NULL";
  const char *name = rd_format(function->arena, "%s_%s", function->prefix, suffix);
  rd_open(code, "static const %s %s[] =", type, name);
  for (int i = 0; i < rows.count; i++)
    rd_line(code, "%s,", rows.items[i]);
  rd_close_with(code, "};");
  return name;
}

static const char *array_literal(rd_function *function, int layout, const redist_element *element) {
  return rd_format(function->arena, "{%d, &%s}", layout,
                   rd_element_table(function->module, element));
}

void rd_write_tables(rd_function *function, rd_code *code) {
  redist_arena *arena = function->arena;
  rd_strings ports = {0}, buffers = {0};
  for (int i = 0; i < function->ports.count; i++) {
    const rd_port_info *port = &function->ports.items[i];
    RD_PUSH(arena, &ports, array_literal(function, port->layout_index, port->element));
  }
  for (int i = 0; i < function->schedule->buffers.count; i++) {
    const rd_buffer *buffer = function->schedule->buffers.items[i];
    if (buffer->slot < 0)
      continue;
    const char *array = array_literal(function, buffer->tile->layout_index, buffer->tile->element);
    RD_PUSH(arena, &buffers, rd_format(arena, "{%s, %d}", array, buffer->slot));
  }
  write_layouts(function, code);
  const char *port_table = write_table(function, code, "rt_array", "ports", ports);
  const char *step_table = write_table(function, code, "rt_step", "steps", function->steps);
  const char *buffer_table = write_table(function, code, "rt_buffer", "buffers", buffers);
  const char *site_table = write_table(function, code, "rt_site", "sites", rd_site_rows(function));

  rd_open(code, "static const rt_program %s_program =", function->prefix);
  rd_line(code, ".size_count = %d, .computed_count = %d,", function->sizes.count,
          function->sizes.count - function->size_count);
  rd_line(code, ".layout_count = %d, .layouts = %s_layouts,", function->schedule->layouts.count,
          function->prefix);
  rd_line(code, ".argument_count = %d, .result_count = %d, .ports = %s,", function->argument_count,
          function->result_count, port_table);
  rd_integers times = function->schedule->port_times;
  rd_line(code, ".port_times = %s,", rd_array_literal(arena, "int", times.items, times.count));
  rd_line(code, ".step_count = %d, .steps = %s,", function->steps.count, step_table);
  rd_line(code, ".buffer_count = %d, .slot_count = %d, .buffers = %s,", buffers.count,
          function->schedule->slot_count, buffer_table);
  rd_line(code, ".site_count = %d, .sites = %s,", function->sites.count, site_table);
  if (function->overlaps)
    rd_line(code, ".overlaps_only_between_nodes = true,");
  if (rd_may_fail(function->module->ir, function->op))
    rd_line(code, ".may_fail = true,");
  if (function->schedule->memory_limit >= 0)
    rd_line(code, ".memory_limit = %" PRId64 ", %s,", function->schedule->memory_limit,
            function->schedule->scratch_bytes < 0
                ? ".staging_bytes = REDIST_MIN_STAGING_BYTES"
                : rd_format(arena, ".scratch_bytes = %" PRId64, function->schedule->scratch_bytes));
  rd_close_with(code, "};");
}
