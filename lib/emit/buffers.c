/* Giving tiles memory, in program order. */
#include "emit/buffers.h"

#include <inttypes.h>

#include "emit/text/types.h"
#include "layout/compare.h"
#include "support/checked.h"

static rd_buffer *make_buffer(rd_function *function, const rd_tile *tile, const char *name) {
  rd_buffer *buffer = RD_NEW(function->arena, rd_buffer, 1);
  *buffer = (rd_buffer){.name = name, .tile = tile, .group = buffer, .slot = -1, .result = -1};
  return buffer;
}

rd_buffer *rd_new_buffer(rd_function *function, const rd_tile *tile, int first) {
  const char *name = rd_format(function->arena, "tile%d", function->buffers.count);
  rd_buffer *buffer = make_buffer(function, tile, name);
  buffer->writable = true;
  buffer->first = buffer->last = buffer->busy_until = first;
  RD_PUSH(function->arena, &function->buffers, buffer);
  return buffer;
}

void rd_keep(rd_buffer *buffer, int until) {
  buffer->last = rd_max(buffer->last, until);
  buffer->busy_until = rd_max(buffer->busy_until, until);
}

void rd_hold(rd_buffer *buffer, rd_tile *tile) {
  tile->buffer = buffer;
  buffer->last_read = rd_max(buffer->last_read, tile->last_read);
  rd_keep(buffer, tile->last_use);
}

void rd_store_fresh(rd_function *function, MlirOperation op, rd_tile *tile) {
  rd_hold(rd_new_buffer(function, tile, rd_span_of(function, op).start), tile);
}

void rd_store_read_only(rd_function *function, rd_tile *tile, const char *name) {
  rd_hold(make_buffer(function, tile, name), tile);
}

bool rd_may_overwrite(const rd_function *function, MlirOperation op, const rd_buffer *buffer) {
  return buffer->writable && buffer->busy_until <= rd_span_of(function, op).start;
}

static int operands_in(const rd_function *function, MlirOperation op, const rd_buffer *buffer) {
  int count = 0;
  for (int i = 0; i < mlirOperationGetNumOperands(op); i++) {
    const rd_tile *tile = rd_tile_of(function, rd_operand(op, i));
    count += tile && tile->buffer == buffer;
  }
  return count;
}

void rd_store_update(rd_function *function, MlirOperation op, rd_tile *tile, const rd_tile *old) {
  rd_buffer *buffer = old->buffer;
  if (rd_may_overwrite(function, op, buffer) && operands_in(function, op, buffer) == 1 &&
      buffer->last_read < rd_span_of(function, op).start) {
    rd_hold(buffer, tile);
    return;
  }
  rd_store_fresh(function, op, tile);
  rd_emit_copy(function, tile->buffer->name, old);
}

/* The number of elements that every rank in the mesh has, or -1. */
static int64_t uniform_cells(const rd_tile *tile) {
  int64_t cells = 1;
  for (int d = 0; d < tile->shape.count; d++)
    if (tile->shape.items[d] < 0 || !rd_multiply(cells, tile->shape.items[d], &cells))
      return -1;
  return cells;
}

bool rd_same_size(const rd_tile *a, const rd_tile *b) {
  if (!mlirTypeEqual(rd_element_type(mlirValueGetType(a->value)),
                     rd_element_type(mlirValueGetType(b->value))))
    return false;
  return a->layout_index == b->layout_index ||
         (uniform_cells(a) >= 0 && uniform_cells(a) == uniform_cells(b) &&
          rd_mesh_equal(a->layout->mesh, b->layout->mesh));
}

void rd_emit_copy(rd_function *function, const char *to, const rd_tile *from) {
  rd_line(&function->run, "rt_copy_tile(&tiles[%d], %" PRId64 ", %s, %s);", from->layout_index,
          from->element->size, from->buffer->name, to);
}

rd_buffer *rd_group_of(rd_buffer *buffer) {
  while (buffer->group != buffer)
    buffer = buffer->group = buffer->group->group;
  return buffer;
}

void rd_emit_swap(rd_function *function, rd_buffer *a, rd_buffer *b) {
  rd_line(&function->run, "RT_SWAP(%s *, %s, %s);",
          rd_memory_type(function->module, a->tile->element), a->name, b->name);
  a->swapped = b->swapped = true;
  rd_buffer *group = rd_group_of(a);
  rd_group_of(b)->group = group;
}
