/* Any mesh, split, halo, window and pending reduction may come up. */
#include "random_layouts.h"

#include "support/arena.h"

int64_t below(chance *dice, int64_t bound) {
  return random_below(&dice->seed, bound);
}

const redist_mesh *random_mesh(chance *dice) {
  static const char *const meshes[] = {"x=1",     "x=4",     "x=6",     "x=2,y=2",    "x=2,y=3",
                                       "x=3,y=2", "x=4,y=2", "x=3,y=1", "x=2,y=2,z=2"};
  redist_mesh *mesh =
      RD_COPY(arena, redist_mesh, mesh_of(meshes[below(dice, RD_COUNT(meshes))]), 1);
  if (below(dice, 3) > 0)
    return mesh;
  int32_t size = (int32_t)redist_mesh_size(mesh), first = (int32_t)(below(dice, 3) / 2 * 3);
  int32_t *devices = RD_NEW(arena, int32_t, size);
  for (int32_t i = 0; i < size; i++) {
    int64_t other = below(dice, i + 1);
    devices[i] = devices[other];
    devices[other] = first + i;
  }
  mesh->devices = devices;
  return mesh;
}

static void list_blocks(chance *dice, redist_dim *dim, int64_t blocks) {
  int64_t *offsets = RD_NEW(arena, int64_t, blocks + 1), count = 0;
  int64_t *owners = RD_NEW(arena, int64_t, dim->extent);
  int64_t *indices = RD_NEW(arena, int64_t, dim->extent);
  for (int64_t i = 0; i < dim->extent; i++)
    owners[i] = below(dice, blocks);
  for (int64_t block = 0; block < blocks; offsets[++block] = count)
    for (int64_t i = 0; i < dim->extent; i++)
      if (owners[i] == block)
        indices[count++] = i;
  dim->offsets = offsets;
  dim->indices = indices;
}

static void random_split(chance *dice, redist_dim *dim, int64_t blocks, bool may_be_window) {
  if (below(dice, 2) == 0)
    dim->split = (redist_split)below(dice, REDIST_SPLIT_LEADING + 1);
  if (dim->split == REDIST_SPLIT_SIZES || dim->split == REDIST_SPLIT_INDICES)
    list_blocks(dice, dim, blocks);
  if (dim->split == REDIST_SPLIT_CYCLIC) {
    dim->cycle = 1 + below(dice, 3);
    dim->first_block = below(dice, blocks);
  }
  if (!redist_dim_is_contiguous(dim) || below(dice, 8) > 0)
    return;
  dim->halo_low = below(dice, 3);
  dim->halo_high = below(dice, 3);
  dim->edge = (redist_edge)below(dice, 3);
  if (may_be_window && dim->split == REDIST_SPLIT_CEIL && below(dice, 2) == 0)
    dim->window = (redist_window){1 + below(dice, 6), 1 + below(dice, 2), below(dice, 3) - 1};
}

const redist_layout *random_layout(chance *dice, const redist_mesh *mesh,
                                   const redist_layout *source) {
  redist_dim *dims = RD_NEW(arena, redist_dim, dice->dim_count);
  redist_part *parts = RD_NEW(arena, redist_part, MAX_DIMS * mesh->axis_count);
  redist_partial *partials = RD_NEW(arena, redist_partial, mesh->axis_count);
  redist_layout layout = {mesh, dice->dim_count, dims, 0, partials, NULL};
  uint32_t taken = 0;
  for (int i = 0; source && source->mesh == mesh && i < source->partial_count; i++)
    if (below(dice, 3) == 0) {
      partials[layout.partial_count++] = source->partials[i];
      taken |= 1U << source->partials[i].part.axis;
    }
  int first = (int)below(dice, mesh->axis_count);
  for (int i = 0; i < mesh->axis_count; i++) {
    redist_part part = {.axis = (first + i) % mesh->axis_count};
    int64_t role = below(dice, dice->dim_count + 2);
    if (taken >> part.axis & 1)
      continue;
    if (role < dice->dim_count)
      parts[role * mesh->axis_count + dims[role].part_count++] = part;
    else if (role == dice->dim_count && !source)
      partials[layout.partial_count++] =
          (redist_partial){part, below(dice, 3) ? REDIST_SUM : REDIST_MAX};
  }
  for (int d = 0; d < dice->dim_count; d++) {
    dims[d].extent = dice->extents[d];
    dims[d].parts = &parts[d * mesh->axis_count];
    random_split(dice, &dims[d], redist_block_count(&layout, d), source != NULL);
  }
  return RD_COPY(arena, redist_layout, &layout, 1);
}

void random_shape(chance *dice) {
  static const int64_t extents[] = {0, 1, 2, 4, 4, 5, 6, 6, 7, 8, 12, 12};
  dice->dim_count = (int)(below(dice, 6) + 1) / 2;
  for (int d = 0; d < dice->dim_count; d++)
    dice->extents[d] = dice->dim_count == 1 && below(dice, 2)
                           ? below(dice, 200)
                           : extents[below(dice, RD_COUNT(extents))];
}
