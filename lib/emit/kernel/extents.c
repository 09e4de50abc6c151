/* The extents of tiles and loops, and the offsets of cells, as C. */
#include "emit/kernel/extents.h"

#include <string.h>

#include "emit/kernel/strips.h"

const char *rd_loop_extent(rd_scope *scope, MlirOperation op, const rd_generic *generic, int loop) {
  const rd_strips *strips = rd_strips_along(scope->function->schedule, op, loop);
  if (strips)
    return rd_strip_rows(scope, strips);
  int dim = 0;
  const rd_access *range = rd_loop_range(generic, loop, &dim);
  return rd_whole_extent(scope, rd_tile_of(scope->function, range->value), dim);
}

const char *rd_tile_state(rd_scope *scope, int layout_index) {
  if (scope->kernel)
    rd_kernel_parameter(scope->kernel, "const rt_tile *", "tiles", "tiles");
  return rd_format(scope->module->arena, "tiles[%d]", layout_index);
}

const char *rd_tile_number(rd_scope *scope, int layout_index, const char *kind, int dim) {
  redist_arena *arena = scope->module->arena;
  const char *member =
      rd_format(arena, "%s.%ss[%d]", rd_tile_state(scope, layout_index), kind, dim);
  rd_kernel *kernel = scope->kernel;
  if (!kernel)
    return member;
  const char *name = rd_format(arena, "%s%d_%d", kind, layout_index, dim);
  if (!rd_map_get_bytes(&kernel->names, name, strlen(name))) {
    rd_map_put_bytes(&kernel->names, name, strlen(name), name);
    rd_line(&kernel->prologue, "const int64_t %s = %s;", name, member);
  }
  return name;
}

const char *rd_tile_extent(rd_scope *scope, const rd_tile *tile, int dim) {
  int64_t extent = tile->shape.items[dim];
  return extent >= 0 ? rd_integer_literal(scope->module->arena, extent)
                     : rd_tile_number(scope, tile->layout_index, "extent", dim);
}

const char *rd_whole_extent(rd_scope *scope, const rd_tile *tile, int dim) {
  int64_t extent = mlirShapedTypeGetDimSize(mlirValueGetType(tile->value), dim);
  return extent >= 0 ? rd_integer_literal(scope->module->arena, extent)
                     : rd_tile_number(scope, tile->whole_index, "extent", dim);
}

const char *rd_tile_stride(rd_scope *scope, const rd_tile *tile, int dim) {
  redist_arena *arena = scope->module->arena;
  rd_strings factors = {0};
  int64_t known = 1;
  for (int d = dim + 1; d < tile->shape.count; d++)
    if (tile->shape.items[d] >= 0)
      known *= tile->shape.items[d];
    else
      RD_PUSH(arena, &factors, rd_tile_extent(scope, tile, d));
  if (known != 1 || factors.count == 0)
    RD_PUSH(arena, &factors, rd_integer_literal(arena, known));
  return rd_join(arena, factors, " * ");
}

/* C would work such an expression out as an int. */
static bool is_number(const char *text) {
  return text[strspn(text, "0123456789+-* ()")] == '\0';
}

const char *rd_tile_offset(rd_scope *scope, const rd_tile *tile, const char *const *subscripts) {
  redist_arena *arena = scope->module->arena;
  rd_strings terms = {0};
  for (int d = 0; d < tile->shape.count; d++) {
    if (strcmp(subscripts[d], "0") == 0)
      continue;
    const char *stride = rd_tile_stride(scope, tile, d);
    const char *widen = is_number(subscripts[d]) ? "(int64_t)" : "";
    RD_PUSH(arena, &terms,
            strcmp(stride, "1") == 0 ? subscripts[d]
                                     : rd_format(arena, "%s%s * %s", widen, subscripts[d], stride));
  }
  return terms.count ? rd_join(arena, terms, " + ") : "0";
}
