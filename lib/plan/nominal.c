/* Unknown sizes count as large enough to be split, and small enough to be multiplied. */
#include "plan/nominal.h"

#include <stdlib.h>

#include "layout/compare.h"
#include "support/checked.h"

enum { NOMINAL_EXTENT = 1024, NOMINAL_AXIS = 4 };
static const double most_nominal_elements = 1e12;

static const redist_mesh *nominal_mesh(redist_arena *arena, const redist_mesh *mesh) {
  if (rd_mesh_is_static(mesh))
    return mesh;
  redist_axis *axes = RD_COPY(arena, redist_axis, mesh->axes, mesh->axis_count);
  int64_t room = REDIST_MAX_DEVICES;
  for (int a = 0; a < mesh->axis_count; a++)
    if (axes[a].size > 0)
      room /= axes[a].size;
  for (int a = 0; a < mesh->axis_count; a++)
    if (axes[a].size < 0)
      axes[a].size = room < NOMINAL_AXIS ? room : NOMINAL_AXIS;
  redist_mesh *nominal = RD_COPY(arena, redist_mesh, mesh, 1);
  nominal->axes = axes;
  return nominal;
}

static double elements_with(const redist_layout *layout, int64_t unknown) {
  double elements = 1;
  for (int d = 0; d < layout->dim_count; d++)
    elements *= (double)(layout->dims[d].extent < 0 ? unknown : layout->dims[d].extent);
  return elements;
}

const redist_layout *rd_layout_nominal(redist_arena *arena, const redist_layout *layout) {
  if (rd_layout_is_static(layout))
    return layout;
  int64_t extent = NOMINAL_EXTENT;
  while (extent > 1 && elements_with(layout, extent) > most_nominal_elements)
    extent /= 2;
  redist_dim *dims = RD_COPY(arena, redist_dim, layout->dims, layout->dim_count);
  for (redist_dim *dim = dims; dim < dims + layout->dim_count; dim++) {
    if (dim->extent < 0)
      dim->extent = extent;
    if (dim->window.extent < 0)
      dim->window.extent = rd_max(dim->extent / rd_max(llabs(dim->window.stride), 1), 1);
  }
  redist_layout *nominal = RD_COPY(arena, redist_layout, layout, 1);
  nominal->mesh = nominal_mesh(arena, layout->mesh);
  nominal->dims = dims;
  return nominal;
}
