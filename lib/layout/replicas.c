#include "layout/replicas.h"

#include "layout/compare.h"

static int64_t size_within(const redist_mesh *mesh, redist_part part, int axis) {
  return part.axis == axis ? redist_part_size(mesh, part) : 1;
}

/* Into how many different tiles the axis is cut. A `?` axis has no smaller parts. */
static int64_t tiles_along(const redist_layout *layout, int axis) {
  int64_t tiles = 1;
  for (int d = 0; d < layout->dim_count; d++)
    for (int i = 0; i < layout->dims[d].part_count; i++)
      tiles *= size_within(layout->mesh, layout->dims[d].parts[i], axis);
  for (int i = 0; i < layout->partial_count; i++)
    tiles *= size_within(layout->mesh, layout->partials[i].part, axis);
  return tiles;
}

bool rd_has_replicas(const redist_layout *layout) {
  for (int axis = 0; axis < layout->mesh->axis_count; axis++)
    if (tiles_along(layout, axis) != layout->mesh->axes[axis].size)
      return true;
  return false;
}

bool rd_is_all_replicas(const redist_layout *layout) {
  for (int axis = 0; axis < layout->mesh->axis_count; axis++)
    if (tiles_along(layout, axis) != 1)
      return false;
  return true;
}

void rd_add_mesh(redist_arena *arena, rd_meshes *meshes, const redist_mesh *mesh) {
  for (int i = 0; i < meshes->count; i++)
    if (rd_mesh_equal(meshes->items[i], mesh))
      return;
  RD_PUSH(arena, meshes, mesh);
}

static const redist_mesh *line_of_ranks(redist_arena *arena, int64_t size, const int32_t *devices) {
  redist_mesh mesh = {1, RD_COPY(arena, redist_axis, (&(redist_axis){"ranks", size}), 1), devices};
  return RD_COPY(arena, redist_mesh, &mesh, 1);
}

const redist_mesh *rd_mesh_of_scalars(redist_arena *arena, rd_meshes meshes) {
  if (meshes.count == 1)
    return meshes.items[0];
  int span = 0;
  for (int i = 0; i < meshes.count; i++) {
    const redist_mesh *mesh = meshes.items[i];
    if (!rd_mesh_is_static(mesh))
      return line_of_ranks(arena, REDIST_DYNAMIC, NULL);
    span = redist_mesh_span(mesh) > span ? redist_mesh_span(mesh) : span;
  }
  bool *used = RD_NEW(arena, bool, span);
  for (int i = 0; i < meshes.count; i++)
    for (int64_t p = 0; p < redist_mesh_size(meshes.items[i]); p++)
      used[redist_mesh_rank(meshes.items[i], p)] = true;
  int32_t *devices = RD_NEW(arena, int32_t, span);
  int count = 0;
  for (int rank = 0; rank < span; rank++)
    if (used[rank])
      devices[count++] = rank;
  return line_of_ranks(arena, span ? count : REDIST_DYNAMIC, count == span ? NULL : devices);
}
