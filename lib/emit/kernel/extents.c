/* The extents of tiles and loops, and the offsets of cells, as C. */
#include "emit/kernel/extents.h"

#include <inttypes.h>
#include <string.h>

#include "emit/kernel/strips.h"
#include "plan/step.h"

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

static const char *in_prologue(rd_kernel *kernel, const char *name, const char *value) {
  if (!rd_map_get_bytes(&kernel->names, name, strlen(name))) {
    rd_map_put_bytes(&kernel->names, name, strlen(name), name);
    rd_line(&kernel->prologue, "const int64_t %s = %s;", name, value);
  }
  return name;
}

const char *rd_tile_number(rd_scope *scope, int layout_index, const char *kind, int dim) {
  redist_arena *arena = scope->module->arena;
  const char *member =
      rd_format(arena, "%s.%ss[%d]", rd_tile_state(scope, layout_index), kind, dim);
  return scope->kernel ? in_prologue(scope->kernel,
                                     rd_format(arena, "%s%d_%d", kind, layout_index, dim), member)
                       : member;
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

/* GCC vectorises accesses that lie apart well only if it cannot see how far. */
static const char *stride_for(rd_scope *scope, const rd_tile *tile, int dim, rd_index index) {
  redist_arena *arena = scope->module->arena;
  const char *stride = rd_tile_stride(scope, tile, dim);
  int64_t known = 1;
  for (int d = dim + 1; d < tile->shape.count; d++)
    known = tile->shape.items[d] < 0 ? 0 : known * tile->shape.items[d];
  if (!index.is_lane || known <= 1)
    return stride;
  return in_prologue(scope->kernel, rd_format(arena, "stride%" PRId64, known),
                     rd_format(arena, "rt_unseen(%s)", stride));
}

/* Whether an int32_t can hold any offset, on any rank. */
static bool is_short(const rd_tile *tile) {
  double cells = 1;
  for (int d = 0; d < tile->shape.count; d++) {
    const redist_dim *dim = &tile->layout->dims[d];
    if (tile->shape.items[d] < 0 && (dim->extent < 0 || rd_dim_overlaps(dim)))
      return false;
    cells *= (double)(tile->shape.items[d] < 0 ? dim->extent : tile->shape.items[d]);
  }
  return cells <= INT32_MAX;
}

/* Constants are multiplied here, since C would work them out as an int. */
static rd_strings offset_terms(rd_scope *scope, const rd_tile *tile, const rd_index *subscripts) {
  redist_arena *arena = scope->module->arena;
  rd_strings terms = {0}, looked_up = {0};
  uint64_t stride = 1, constant = 0;
  int known_from = tile->shape.count - 1; /* The dimensions from here have constant strides. */
  while (known_from > 0 && tile->shape.items[known_from] >= 0)
    known_from--;
  for (int d = tile->shape.count - 1; d >= known_from && d >= 0; d--) {
    constant += subscripts[d].variable ? 0 : (uint64_t)subscripts[d].offset * stride;
    stride *= (uint64_t)tile->shape.items[d];
  }
  for (int d = 0; d < tile->shape.count; d++) {
    const char *index = rd_index_text(arena, subscripts[d]);
    rd_strings *list = subscripts[d].is_data && is_short(tile) ? &looked_up : &terms;
    if (subscripts[d].variable || (subscripts[d].offset != 0 && d < known_from))
      RD_PUSH(arena, list,
              d + 1 == tile->shape.count
                  ? index
                  : rd_format(arena, "%s * %s", index, stride_for(scope, tile, d, subscripts[d])));
  }
  if (looked_up.count > 0) {
    rd_require(scope->module, "kernels/scalar.h");
    RD_PUSH(arena, &terms, rd_format(arena, "RT_NARROW(%s)", rd_join(arena, looked_up, " + ")));
  }
  if (constant != 0)
    RD_PUSH(arena, &terms, rd_integer_literal(arena, (int64_t)constant));
  return terms;
}

const char *rd_tile_offset(rd_scope *scope, const rd_tile *tile, const rd_index *subscripts) {
  rd_strings terms = offset_terms(scope, tile, subscripts);
  return terms.count ? rd_join(scope->module->arena, terms, " + ") : "0";
}

const char *rd_tile_address(rd_scope *run, const rd_tile *tile, const rd_index *subscripts) {
  redist_arena *arena = run->module->arena;
  rd_strings terms = offset_terms(run, tile, subscripts);
  return terms.count
             ? rd_format(arena, "%s + (%s)", tile->buffer->name, rd_join(arena, terms, " + "))
             : tile->buffer->name;
}
