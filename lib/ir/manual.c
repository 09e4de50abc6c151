/* The manual axes of a per-rank region. */
#include "ir/manual.h"

#include "layout/compare.h"

uint32_t rd_axes_in_use(const redist_layout *layout) {
  uint32_t axes = 0;
  for (int d = 0; d < layout->dim_count; d++)
    for (int p = 0; p < layout->dims[d].part_count; p++)
      axes |= 1U << layout->dims[d].parts[p].axis;
  for (int p = 0; p < layout->partial_count; p++)
    axes |= 1U << layout->partials[p].part.axis;
  return axes;
}

bool rd_manual_read(rd_ir *ir, MlirOperation op, MlirAttribute attribute, rd_manual *manual) {
  const redist_layout *layout = rd_layout_of_attribute(ir, op, attribute);
  if (!layout)
    return false;
  *manual = (rd_manual){layout->mesh, rd_axes_in_use(layout)};
  if (layout->dim_count == 1 && layout->partial_count == 0 && rd_layout_is_static(layout) &&
      layout->dims[0].extent == rd_instances(ir->arena, *manual).extent)
    return true;
  return rd_op_error(ir, op,
                     "'ranks' has one index for each instance, on a mesh of known size, as in "
                     "\"[4{x}] mesh(x=4, y=2)\"");
}

rd_manual rd_manual_everywhere(const redist_mesh *mesh) {
  return (rd_manual){mesh, (uint32_t)(((uint64_t)1 << mesh->axis_count) - 1)};
}

bool rd_is_manual(rd_manual manual, redist_part part) {
  return manual.axes >> part.axis & 1;
}

redist_dim rd_instances(redist_arena *arena, rd_manual manual) {
  redist_part *parts = RD_NEW(arena, redist_part, manual.mesh->axis_count);
  redist_dim dim = {.extent = 1, .parts = parts};
  for (int axis = 0; axis < manual.mesh->axis_count; axis++)
    if (manual.axes >> axis & 1) {
      parts[dim.part_count++].axis = axis;
      dim.extent *= manual.mesh->axes[axis].size;
    }
  return dim;
}

MlirAttribute rd_manual_attribute(rd_ir *ir, rd_manual manual) {
  redist_dim dim = rd_instances(ir->arena, manual);
  return rd_layout_attribute(ir, &(redist_layout){manual.mesh, 1, &dim, 0, NULL, NULL});
}

const redist_layout *rd_layout_stacked(redist_arena *arena, redist_dim first,
                                       const redist_layout *layout) {
  redist_layout *stacked = RD_COPY(arena, redist_layout, layout, 1);
  redist_dim *dims = RD_NEW(arena, redist_dim, ++stacked->dim_count);
  dims[0] = first;
  for (int d = 0; d < layout->dim_count; d++)
    dims[d + 1] = layout->dims[d];
  stacked->dims = dims;
  return stacked;
}
