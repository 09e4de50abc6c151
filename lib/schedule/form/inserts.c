#include "schedule/form/inserts.h"

#include "ir/layouts.h"
#include "layout/compare.h"
#include "plan/step.h"

static const redist_layout *layout_of(rd_ir *ir, MlirOperation op, int operand) {
  return rd_layout_of_type(ir, op, mlirValueGetType(rd_operand(op, operand)));
}

bool rd_has_fixed_shift(rd_ir *ir, MlirOperation op, int dim, int64_t *shift) {
  const redist_layout *into = layout_of(ir, op, 0), *source = layout_of(ir, op, 1);
  const redist_dim *to = &into->dims[dim], *from = &source->dims[dim];
  *shift = 0;
  if (rd_dim_overlaps(to) || rd_dim_overlaps(from))
    return false;
  if (to->extent == from->extent && rd_mesh_equal(into->mesh, source->mesh) &&
      rd_dims_equivalent(into, dim, source, dim))
    return true;
  return to->part_count == 0 && from->part_count == 0 && to->extent >= 0 && from->extent >= 0 &&
         rd_constant_integer(rd_operand(op, 2 + dim), shift);
}

bool rd_insert_spans(rd_ir *ir, MlirOperation op, int dim) {
  int64_t shift;
  return rd_has_fixed_shift(ir, op, dim, &shift) && shift == 0 &&
         layout_of(ir, op, 0)->dims[dim].extent == layout_of(ir, op, 1)->dims[dim].extent;
}

bool rd_is_fixed_insert(rd_ir *ir, MlirOperation op) {
  bool is = rd_op_is(op, "redist.insert");
  int64_t shift;
  for (int d = 0; is && d < layout_of(ir, op, 0)->dim_count; d++)
    is = rd_has_fixed_shift(ir, op, d, &shift);
  return is;
}

bool rd_inserts_a_piece(rd_ir *ir, MlirOperation op) {
  enum { MOST_PIECES = 64 };
  int pieces = 0;
  for (; pieces < MOST_PIECES && rd_is_fixed_insert(ir, op); pieces++)
    op = rd_producer(rd_operand(op, 0));
  return pieces > 0 && (rd_op_is(op, "redist.empty") || rd_op_is(op, "linalg.generic"));
}

static bool is_interval(const redist_dim *dim) {
  return redist_dim_is_contiguous(dim) && !dim->halo_low && !dim->halo_high &&
         (!dim->window.stride || (dim->window.stride == 1 && dim->edge == REDIST_EDGE_CLIP));
}

bool rd_inserts_by_kernel(rd_ir *ir, MlirOperation op) {
  if (!rd_op_is(op, "redist.insert"))
    return false;
  const redist_layout *into = layout_of(ir, op, 0), *source = layout_of(ir, op, 1);
  int64_t shift;
  for (int d = 0; d < into->dim_count; d++)
    if (!rd_has_fixed_shift(ir, op, d, &shift) &&
        (rd_dim_overlaps(&into->dims[d]) || !is_interval(&into->dims[d]) ||
         !is_interval(&source->dims[d])))
      return false;
  return true;
}
