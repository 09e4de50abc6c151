/* The shapes of tiles: this rank's for local code, and any rank's for the caller. */
#include "runtime/program/tile.h"

#include <string.h>

#include "support/checked.h"

_Static_assert((int)REDIST_ERROR_MEMORY_LIMIT == (int)RT_ERROR_MEMORY_LIMIT &&
                   (int)REDIST_TILE_MAX_DIMS == (int)REDIST_MAX_DIMS,
               "generated.h repeats these for users");

static void rt_tile_on_rank(const redist_layout *layout, int rank, rt_tile *tile) {
  int64_t position = redist_mesh_position(layout->mesh, rank);
  *tile = (rt_tile){.layout = layout, .held = position >= 0};
  if (!tile->held)
    return;
  tile->count = redist_tile_extents(layout, rank, tile->extents);
  for (int d = 0; d < layout->dim_count; d++) {
    tile->blocks[d] = redist_block_at(layout, d, position);
    tile->origins[d] = redist_block_origin(layout, d, tile->blocks[d]);
  }
}

RT_API void rt_find_tiles(const rt_context *context, const rt_program *program, rt_tile *tiles) {
  for (int k = 0; k < program->layout_count; k++)
    rt_tile_on_rank(rt_layout(context, k), rt_rank(context), &tiles[k]);
}

RT_API int64_t rt_tile_stride(const rt_tile *tile, int dim) {
  int64_t stride = 1;
  for (int d = dim + 1; d < tile->layout->dim_count; d++)
    stride *= tile->extents[d];
  return stride;
}

RT_API void rt_copy_tile(const rt_tile *tile, int64_t element_size, const void *from, void *to) {
  if (tile->count > 0 && from != to)
    memcpy(to, from, (size_t)(tile->count * element_size));
}

RT_API redist_tile *rt_describe_tile(const rt_tile *tile, int64_t element_size,
                                     redist_tile *description) {
  *description = (redist_tile){.dim_count = tile->layout->dim_count, .count = tile->count};
  for (int d = 0; d < description->dim_count; d++) {
    description->shape[d] = tile->layout->dims[d].extent;
    description->extents[d] = tile->extents[d];
    description->offsets[d] = tile->origins[d];
  }
  if (tile->count < 0 || !rd_multiply(tile->count, element_size, &description->bytes))
    description->bytes = -1;
  return description;
}

RT_API int64_t rt_global_index(const rt_tile *tile, int dim, int64_t local) {
  if (local < 0 || local >= tile->extents[dim])
    return -1;
  return redist_block_global(tile->layout, dim, tile->blocks[dim], local);
}

RT_API int64_t rt_local_index(const rt_tile *tile, int dim, int64_t global) {
  if (!tile->held || global < 0 || global >= tile->layout->dims[dim].extent)
    return -1;
  return redist_block_local(tile->layout, dim, tile->blocks[dim], global);
}

RT_API const rt_array *rt_argument_port(const rt_program *program, int index) {
  return index >= 0 && index < program->argument_count ? &program->ports[index] : NULL;
}

RT_API const rt_array *rt_result_port(const rt_program *program, int index) {
  bool exists = index >= 0 && index < program->result_count;
  return exists ? &program->ports[program->argument_count + index] : NULL;
}

RT_API int rt_port_tile(const rt_context *context, const rt_array *port, int rank,
                        redist_tile *description) {
  if (!context || !port || rank < 0 || !description)
    return RT_ERROR_ARGUMENT;
  rt_tile tile;
  rt_tile_on_rank(rt_layout(context, port->layout), rank, &tile);
  return rt_describe_tile(&tile, port->element->size, description)->bytes < 0 ? RT_ERROR_BAD_SIZE
                                                                              : RT_OK;
}

RT_API int64_t rt_port_index(const rt_context *context, const rt_array *port, int rank, int dim,
                             int64_t local) {
  if (!context || !port || rank < 0)
    return -1;
  const redist_layout *layout = rt_layout(context, port->layout);
  int64_t position = redist_mesh_position(layout->mesh, rank);
  if (position < 0 || dim < 0 || dim >= layout->dim_count)
    return -1;
  int64_t block = redist_block_at(layout, dim, position);
  bool inside = local >= 0 && local < redist_block_extent(layout, dim, block);
  return inside ? redist_block_global(layout, dim, block, local) : -1;
}
