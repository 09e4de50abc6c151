/* Checks the ops of per-rank regions: their tensors must be the tiles of the layouts they name. */
#include "dialect/verify/checks.h"
#include "ir/manual.h"
#include "layout/compare.h"
#include "layout/print.h"

/* The tile may have more dimensions in front, of extent 1. */
static bool check_tile(rd_ir *ir, MlirOperation op, const redist_layout *layout, MlirValue tensor) {
  rd_integers shape = rd_shape(ir, mlirValueGetType(tensor));
  int extra = layout->dim_count - shape.count;
  bool fits = extra >= 0;
  for (int d = 0; fits && d < layout->dim_count; d++) {
    int64_t extent = rd_uniform_extent(layout, d);
    fits = extent == (d < extra ? 1 : shape.items[d - extra]) &&
           (extent >= 0 || layout->dims[d].part_count == 0);
  }
  return fits || rd_op_error(ir, op, "%s: not every rank's tile of %s is a %s", rd_op_name(ir, op),
                             rd_layout_string(ir->arena, layout),
                             rd_type_text(ir, mlirValueGetType(tensor)));
}

static bool check_common(rd_ir *ir, MlirOperation op, rd_manual *manual) {
  if (!mlirTypeEqual(rd_element_type(mlirValueGetType(rd_operand(op, 0))),
                     rd_element_type(mlirValueGetType(rd_result(op, 0)))))
    return rd_op_error(ir, op, "%s keeps the element type", rd_op_name(ir, op));
  return rd_manual_read(ir, op, rd_attribute(op, "ranks"), manual);
}

static bool is_array_of(rd_ir *ir, const redist_layout *layout, MlirValue tensor) {
  rd_integers shape = rd_shape(ir, mlirValueGetType(tensor));
  bool same = shape.count == layout->dim_count;
  for (int d = 0; same && d < shape.count; d++)
    same = shape.items[d] == layout->dims[d].extent &&
           (layout->dims[d].part_count == 0 || rd_dim_is_even(layout, d));
  return same;
}

bool rd_check_region_port(rd_verifier *self, MlirOperation op) {
  rd_ir *ir = self->ir;
  rd_manual manual;
  const redist_layout *layout = rd_layout_of_attribute(ir, op, rd_attribute(op, "layout"));
  if (!layout || !check_common(ir, op, &manual))
    return false;
  if (!rd_mesh_equal(layout->mesh, manual.mesh) || rd_axes_in_use(layout) & ~manual.axes)
    return rd_op_error(ir, op, "%s: 'layout' may use only the axes of 'ranks'", rd_op_name(ir, op));
  bool enters = rd_op_is(op, "redist.to_local");
  MlirValue array = enters ? rd_operand(op, 0) : rd_result(op, 0);
  MlirValue tile = enters ? rd_result(op, 0) : rd_operand(op, 0);
  if (!is_array_of(ir, layout, array) ||
      mlirShapedTypeGetRank(mlirValueGetType(tile)) != layout->dim_count)
    return rd_op_error(ir, op, "%s: %s does not split a %s into equal blocks of as many dimensions",
                       rd_op_name(ir, op), rd_layout_string(ir->arena, layout),
                       rd_type_text(ir, mlirValueGetType(array)));
  return check_tile(ir, op, layout, tile);
}

bool rd_check_collective(rd_verifier *self, MlirOperation op) {
  rd_ir *ir = self->ir;
  rd_manual manual;
  const redist_layout *from = rd_layout_of_attribute(ir, op, rd_attribute(op, "from"));
  const redist_layout *to = rd_layout_of_attribute(ir, op, rd_attribute(op, "to"));
  if (!from || !to || !check_common(ir, op, &manual))
    return false;
  bool same = from->dim_count == to->dim_count && from->dim_count < REDIST_MAX_DIMS &&
              mlirShapedTypeGetRank(mlirValueGetType(rd_operand(op, 0))) ==
                  mlirShapedTypeGetRank(mlirValueGetType(rd_result(op, 0)));
  for (int d = 0; same && d < from->dim_count; d++)
    same = from->dims[d].extent == to->dims[d].extent;
  if (!same)
    return rd_op_error(ir, op, "redist.collective: 'from' and 'to' must be layouts of one array");
  if (!rd_mesh_is_static(from->mesh) || !rd_mesh_is_static(to->mesh) ||
      !rd_mesh_covers(manual.mesh, from->mesh) || !rd_mesh_covers(manual.mesh, to->mesh))
    return rd_op_error(ir, op, "redist.collective names a rank that its region does not have");
  return check_tile(ir, op, from, rd_operand(op, 0)) && check_tile(ir, op, to, rd_result(op, 0));
}

bool rd_check_instance(rd_verifier *self, MlirOperation op) {
  rd_manual manual;
  return rd_manual_read(self->ir, op, rd_attribute(op, "ranks"), &manual);
}
