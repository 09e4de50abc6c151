/* Plain blocks take an addition; any other dimension asks the run time. */
#include "lower/ops/indices.h"

#include "ir/layouts.h"
#include "lower/ops/ops.h"

enum { MAX_SIZE_PARAMETERS = 1 << 16 }; /* As in layouts. */

bool rd_is_plain_block(const redist_dim *dim) {
  return redist_dim_is_contiguous(dim) && !dim->halo_low && !dim->halo_high && !dim->window.stride;
}

MlirValue rd_build_origin(rd_lowering *self, rd_builder *builder, const redist_layout *layout,
                          int dim) {
  if (layout->dims[dim].part_count == 0)
    return rd_build_index(builder, 0);
  return rd_ask_plan(self, "origin", RD_INTEGERS(rd_layout_number(self, layout), dim));
}

static MlirValue build_lookup(rd_lowering *self, rd_builder *builder, const char *callee,
                              const redist_layout *layout, int dim, MlirValue index) {
  rd_values place = rd_build_indices(builder, RD_INTEGERS(rd_layout_number(self, layout), dim));
  return rd_build_call_for(self->target, builder, callee, self->target->index,
                           RD_VALUES(self->plan, place.items[0], place.items[1], index));
}

MlirValue rd_build_global(rd_lowering *self, rd_builder *builder, const redist_layout *layout,
                          int dim, MlirValue local) {
  if (!rd_is_plain_block(&layout->dims[dim]))
    return build_lookup(self, builder, "rt_lowered_global_index", layout, dim, local);
  return rd_build_binary(builder, "arith.addi", local, rd_build_origin(self, builder, layout, dim));
}

MlirValue rd_build_local(rd_lowering *self, rd_builder *builder, const redist_layout *layout,
                         int dim, MlirValue global) {
  if (!rd_is_plain_block(&layout->dims[dim]))
    return build_lookup(self, builder, "rt_lowered_local_index", layout, dim, global);
  MlirValue cell =
      rd_build_binary(builder, "arith.subi", global, rd_build_origin(self, builder, layout, dim));
  MlirValue inside =
      rd_build_compare(builder, "ult", cell, rd_build_local_extent(self, builder, layout, dim));
  return rd_build_select(builder, inside, cell, rd_build_index(builder, -1));
}

static void lower_conversion(rd_lowering *self, MlirOperation op,
                             __typeof__(rd_build_local) *convert) {
  rd_builder at = rd_before(self->ir, op);
  const redist_layout *layout = rd_layout_of_attribute(self->ir, op, rd_attribute(op, "layout"));
  int dim = (int)rd_integer_of(rd_attribute(op, "dimension"), 0);
  rd_replace(op, RD_VALUES(convert(self, &at, layout, dim, rd_operand(op, 0))));
}

void rd_lower_global_index(rd_lowering *self, MlirOperation op) {
  lower_conversion(self, op, rd_build_global);
}

void rd_lower_local_index(rd_lowering *self, MlirOperation op) {
  lower_conversion(self, op, rd_build_local);
}

void rd_lower_size(rd_lowering *self, MlirOperation op) {
  rd_builder at = rd_before(self->ir, op);
  int64_t index = rd_integer_of(rd_attribute(op, "index"), 0);
  if (index < MAX_SIZE_PARAMETERS)
    rd_replace(op, RD_VALUES(rd_build_size(self, &at, REDIST_SIZE(index))));
  else
    rd_op_error(self->ir, op, "a function has at most %d size parameters", MAX_SIZE_PARAMETERS);
}
