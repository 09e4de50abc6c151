/* Checks tile types against their layouts, and that ops get the tiles that they need. */
#include <inttypes.h>

#include "dialect/dialect.h"
#include "dialect/transposed.h"
#include "dialect/verify/checks.h"
#include "ir/generic.h"
#include "layout/compare.h"
#include "layout/print.h"
#include "redist/plan.h"

const redist_layout *rd_tile_layout(rd_verifier *self, MlirOperation op, MlirValue tile) {
  return rd_layout_of_type(self->ir, op, mlirValueGetType(tile));
}

int64_t rd_position_in(const redist_mesh *mesh, const redist_mesh *other, int64_t position) {
  int rank = redist_mesh_rank(other, position);
  if (position < redist_mesh_size(mesh) && redist_mesh_rank(mesh, position) == rank)
    return position;
  return redist_mesh_position(mesh, rank);
}

bool rd_mesh_covers(const redist_mesh *mesh, const redist_mesh *other) {
  if (!rd_mesh_is_static(mesh) || !rd_mesh_is_static(other) || rd_mesh_equal(mesh, other))
    return true;
  for (int64_t position = 0, size = redist_mesh_size(other); position < size; position++)
    if (rd_position_in(mesh, other, position) < 0)
      return false;
  return true;
}

bool rd_dim_is_whole(const redist_layout *layout, int dim) {
  for (int i = 0; i < layout->dims[dim].part_count; i++)
    if (redist_part_size(layout->mesh, layout->dims[dim].parts[i]) != 1)
      return false;
  return true;
}

static bool is_whole(const redist_layout *layout) {
  for (int d = 0; d < layout->dim_count; d++)
    if (!rd_dim_is_whole(layout, d))
      return false;
  return true;
}

static void note_mesh(rd_verifier *self, const redist_mesh *mesh) {
  for (int i = 0; i < self->meshes.count; i++)
    if (rd_mesh_equal(self->meshes.items[i], mesh))
      return;
  RD_PUSH(self->ir->arena, &self->meshes, mesh);
}

static bool check_tile_shape(rd_ir *ir, MlirOperation op, MlirType type,
                             const redist_layout *layout) {
  MlirType element = rd_element_type(type), due = rd_tile_type(ir, layout, element);
  rd_integers shape = rd_shape(ir, type), due_shape = rd_shape(ir, due);
  bool equal = shape.count == due_shape.count;
  for (int d = 0; equal && d < shape.count; d++)
    equal = shape.items[d] == due_shape.items[d];
  return equal ||
         rd_op_error(ir, op, "a tile of %s is a %s, not a %s", rd_layout_string(ir->arena, layout),
                     rd_type_text(ir, rd_tensor_type(due_shape, element)),
                     rd_type_text(ir, rd_tensor_type(shape, element)));
}

static bool check_type(rd_verifier *self, MlirOperation op, MlirType type) {
  rd_ir *ir = self->ir;
  if (!mlirTypeIsAShaped(type))
    return true;
  const redist_layout *layout = rd_map_get(&self->sound_types, type.ptr);
  if (!layout) {
    layout = rd_layout_of_type(ir, op, type);
    if (!layout || !rd_check_bytes(ir, op, type) || !check_tile_shape(ir, op, type, layout))
      return false;
    rd_map_put(&self->sound_types, type.ptr, layout);
  }
  note_mesh(self, layout->mesh);
  return true;
}

static bool check_values(rd_verifier *self, MlirOperation op, rd_values values) {
  for (int i = 0; i < values.count; i++)
    if (!check_type(self, op, mlirValueGetType(values.items[i])))
      return false;
  return true;
}

bool rd_check_tile_types(rd_verifier *self, MlirOperation op) {
  rd_ir *ir = self->ir;
  for (int region = 0; region < mlirOperationGetNumRegions(op); region++) {
    MlirBlock body = rd_body(op, region);
    if (mlirBlockIsNull(body))
      continue;
    if (!mlirBlockIsNull(mlirBlockGetNextInRegion(body)))
      return rd_op_error(ir, op, "in the per-rank form, a region has one block");
    if (!check_values(self, op, rd_arguments(ir, body)))
      return false;
  }
  if (rd_op_is(mlirOperationGetParentOperation(op), "builtin.module") && !rd_op_is(op, "func.func"))
    return rd_op_error(ir, op, "in the per-rank form, a module holds only functions");
  return check_values(self, op, rd_results(ir, op));
}

bool rd_check_step(rd_verifier *self, MlirOperation op) {
  rd_ir *ir = self->ir;
  MlirType from = rd_element_type(mlirValueGetType(rd_operand(op, 0)));
  MlirType to = rd_element_type(mlirValueGetType(rd_result(op, 0)));
  const char *name = rd_op_name(ir, op);
  if (!mlirTypeEqual(from, to))
    return rd_op_error(ir, op, "%s: the element types %s and %s differ", name,
                       rd_type_text(ir, from), rd_type_text(ir, to));
  redist_step_kind kind;
  rd_is_step(op, &kind);
  const redist_layout *target = rd_step_target(ir, op);
  if (!target)
    return false;
  redist_error error;
  return redist_step_check(ir->arena, kind, rd_tile_layout(self, op, rd_operand(op, 0)), target,
                           NULL, &error) == REDIST_OK ||
         rd_op_error(ir, op, "%s: %s", name, error.message);
}

static int64_t elements_at(const redist_layout *layout, int64_t position) {
  int64_t count = position >= 0;
  for (int d = 0; d < layout->dim_count && count > 0; d++)
    count *= redist_block_extent(layout, d, redist_block_at(layout, d, position));
  return count;
}

bool rd_check_tile_reshape(rd_verifier *self, MlirOperation op) {
  const redist_layout *from = rd_tile_layout(self, op, rd_operand(op, 0));
  const redist_layout *to = rd_tile_layout(self, op, rd_result(op, 0));
  if (!rd_layout_is_static(from) || !rd_layout_is_static(to))
    return true;
  bool alike = rd_mesh_equal(from->mesh, to->mesh) &&
               mlirShapedTypeHasStaticShape(mlirValueGetType(rd_operand(op, 0))) &&
               mlirShapedTypeHasStaticShape(mlirValueGetType(rd_result(op, 0)));
  for (int64_t at = 0, size = alike ? 1 : redist_mesh_size(to->mesh); at < size; at++) {
    int64_t held = elements_at(from, rd_position_in(from->mesh, to->mesh, at));
    if (held != elements_at(to, at))
      return rd_op_error(self->ir, op,
                         "redist.reshape: on rank %d, %" PRId64 " elements cannot become %" PRId64,
                         redist_mesh_rank(to->mesh, at), held, elements_at(to, at));
  }
  return true;
}

/* For ops that work along `dimension`, on each line of the tiles alone. */
bool rd_check_along_dimension(rd_verifier *self, MlirOperation op) {
  rd_ir *ir = self->ir;
  int along = (int)rd_integer_of(rd_attribute(op, "dimension"), 0);
  const redist_layout *first = rd_tile_layout(self, op, rd_operand(op, 0));
  rd_values tiles = rd_operands(ir, op);
  for (int i = 0; i < mlirOperationGetNumResults(op); i++)
    RD_PUSH(ir->arena, &tiles, rd_result(op, i));
  for (int i = 0; i < tiles.count; i++) {
    const redist_layout *layout = rd_tile_layout(self, op, tiles.items[i]);
    const redist_dim *line = &layout->dims[along];
    if (!rd_dim_is_whole(layout, along) || line->halo_low || line->halo_high || line->window.stride)
      return rd_op_error(ir, op, "%s: dimension %d must be whole, with no halo, but is not in %s",
                         rd_op_name(ir, op), along, rd_layout_string(ir->arena, layout));
    bool alike = layout->partial_count == 0 && rd_mesh_covers(first->mesh, layout->mesh) &&
                 rd_mesh_covers(layout->mesh, first->mesh);
    for (int d = 0; d < layout->dim_count; d++)
      alike = alike && (d == along || rd_dims_equivalent(first, d, layout, d));
    if (!alike)
      return rd_op_error(ir, op, "%s: its tiles must be split alike, with no pending reduction",
                         rd_op_name(ir, op));
  }
  return true;
}

bool rd_check_tile_constant(rd_verifier *self, MlirOperation op) {
  if (!rd_is_tensor(rd_result(op, 0)))
    return true;
  return is_whole(rd_tile_layout(self, op, rd_result(op, 0))) ||
         rd_op_error(self->ir, op, "a constant's layout cannot be split; use redist.slice on it");
}

bool rd_check_tile_extract(rd_verifier *self, MlirOperation op) {
  rd_ir *ir = self->ir;
  if (rd_is_in_generic(op))
    return true;
  const redist_layout *layout = rd_tile_layout(self, op, rd_operand(op, 0));
  bool everywhere = is_whole(layout) && rd_layout_simplify(ir->arena, layout)->partial_count == 0;
  for (int i = 0; i < self->meshes.count; i++)
    everywhere = everywhere && rd_mesh_covers(layout->mesh, self->meshes.items[i]);
  if (!everywhere)
    return rd_op_error(ir, op,
                       "tensor.extract needs the whole array on every rank of the function, so "
                       "that scalars agree, but its layout is %s",
                       rd_layout_string(ir->arena, layout));
  for (int d = 0; d < layout->dim_count; d++) {
    int64_t index, extent = rd_uniform_extent(layout, d);
    if (rd_constant_integer(rd_operand(op, 1 + d), &index) &&
        (index < 0 || (extent >= 0 && index >= extent)))
      return rd_op_error(ir, op, "tensor.extract: index %" PRId64 " is outside dimension %d", index,
                         d);
  }
  return true;
}

bool rd_check_index_map(rd_verifier *self, MlirOperation op) {
  rd_ir *ir = self->ir;
  const redist_layout *layout = rd_layout_of_attribute(ir, op, rd_attribute(op, "layout"));
  if (!layout)
    return false;
  int64_t dim = rd_integer_of(rd_attribute(op, "dimension"), -1);
  return (dim >= 0 && dim < layout->dim_count) ||
         rd_op_error(ir, op, "%s: the layout has no dimension %" PRId64, rd_op_name(ir, op), dim);
}
