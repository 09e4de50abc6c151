/* One public function while it is translated: its schedule, and its pieces of C. */
#include "emit/state/function.h"

#include <inttypes.h>
#include <string.h>

#include "layout/compare.h"
#include "layout/print.h"
#include "support/checked.h"

rd_tile *rd_tile_of(const rd_function *function, MlirValue value) {
  return rd_tile_in(function->schedule, value);
}

const char *rd_describe_layout(const rd_function *function, const redist_layout *layout) {
  redist_arena *arena = function->arena;
  return rd_quote_text(arena, function->schedule->meshes.count == 1
                                  ? rd_layout_short_string(arena, layout)
                                  : rd_layout_string(arena, layout));
}

const char *rd_new_variable(rd_function *function, const char *stem) {
  return rd_format(function->arena, "%s%d", stem, function->variable_count++);
}

rd_member *rd_add_member(rd_function *function, const char *type, const char *stem,
                         const char **name) {
  redist_arena *arena = function->arena;
  const char *member = rd_format(arena, "%s%d", stem, function->members.count);
  const char *space = type[strlen(type) - 1] == '*' || type[strlen(type) - 1] == ' ' ? "" : " ";
  *name = rd_format(arena, "plan->%s", member);
  RD_PUSH(arena, &function->members,
          (rd_member){.declaration = rd_format(arena, "%s%s%s", type, space, member)});
  return &function->members.items[function->members.count - 1];
}

int64_t rd_communication_bytes(const rd_communication *entry) {
  int64_t bytes;
  return entry->cost >= 0 && entry->element &&
                 rd_multiply(entry->cost, entry->element->size, &bytes)
             ? bytes
             : -1;
}

void rd_add_communication(rd_function *function, MlirOperation op, rd_communication entry) {
  entry.source = rd_source_of(function->module, op);
  entry.op = op;
  entry.runs = function->runs;
  RD_PUSH(function->arena, &function->communications, entry);
  if (entry.cost < 0 || function->cost < 0 || !rd_add(function->cost, entry.cost, &function->cost))
    function->cost = -1;
}

void rd_emit_checked(rd_function *function, const char *call) {
  rd_line(&function->run, "RT_TRY(%s);", call);
}

int rd_box_axis(const rd_function *function, int64_t loop) {
  int axis = function->boxed.count - 1;
  while (axis >= 0 && function->boxed.items[axis] != loop)
    axis--;
  return axis;
}

void rd_finish_step(rd_function *function, const char *step) {
  rd_line(&function->run, "RT_TRY(rt_wait_step(context, %s));", step);
  function->in_flight--;
}

void rd_emit_copy(rd_function *function, const char *to, const rd_tile *from) {
  rd_line(&function->run, "rt_copy_tile(&tiles[%d], %" PRId64 ", %s, %s);", from->layout_index,
          from->element->size, from->buffer->name, to);
}

bool rd_is_held_by_all(const rd_function *function, const rd_tile *tile) {
  const redist_mesh *mesh = tile->layout->mesh;
  if (function->schedule->meshes.count == 1)
    return true;
  for (int i = 0; i < function->schedule->meshes.count; i++) {
    const redist_mesh *other = function->schedule->meshes.items[i];
    if (!rd_mesh_is_static(mesh) || !rd_mesh_is_static(other) ||
        redist_mesh_span(other) > redist_mesh_size(mesh))
      return false;
  }
  return true;
}

void rd_emit_on_holders(rd_function *function, const rd_tile *tile, const rd_code *statements) {
  bool everywhere = rd_is_held_by_all(function, tile);
  if (!everywhere)
    rd_open(&function->run, "if (tiles[%d].held)", tile->layout_index);
  rd_code_append(&function->run, statements);
  if (!everywhere)
    rd_close(&function->run);
}
