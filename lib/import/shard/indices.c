/* Where a rank is in its grid. A grid lists no devices, so a position is a rank. */
#include "import/per_rank/region.h"
#include "import/shard/rank_op.h"
#include "layout/compare.h"

static rd_values just(rd_rank_op *self, MlirValue value) {
  return (rd_values){RD_COPY(self->at.ir->arena, MlirValue, &value, 1), 1, 1};
}

static rd_integers all_axes(rd_rank_op *self) {
  rd_integers axes = {0};
  for (int axis = 0; axis < self->grid->axis_count; axis++)
    RD_PUSH(self->at.ir->arena, &axes, axis);
  return axes;
}

rd_values rd_rank_op_list(rd_rank_op *self, const char *name, int *operand) {
  rd_ir *ir = self->at.ir;
  rd_integers given = rd_integers_of(ir, rd_attribute(self->op, name));
  rd_values list = {0};
  for (int i = 0; i < given.count; i++)
    RD_PUSH(ir->arena, &list,
            given.items[i] == REDIST_DYNAMIC && *operand < mlirOperationGetNumOperands(self->op)
                ? rd_operand(self->op, (*operand)++)
                : rd_build_index(&self->at, given.items[i]));
  return list;
}

rd_values rd_shard_linear_index(rd_rank_op *self) {
  return just(self, rd_build_position(&self->at, self->manual));
}

rd_values rd_shard_multi_index(rd_rank_op *self) {
  rd_integers axes = rd_integers_of(self->at.ir, rd_attribute(self->op, "axes"));
  axes = axes.count ? axes : all_axes(self);
  rd_values all = rd_build_digits(&self->at, rd_manual_everywhere(self->grid),
                                  rd_build_position(&self->at, self->manual));
  rd_values chosen = {0};
  for (int i = 0; i < axes.count; i++)
    RD_PUSH(self->at.ir->arena, &chosen, all.items[axes.items[i]]);
  return chosen;
}

static bool check_device(rd_rank_op *self, rd_values device) {
  return device.count == self->grid->axis_count ||
         rd_op_error(self->at.ir, self->op, "'%s' needs a coordinate for each axis of its grid",
                     rd_op_name(self->at.ir, self->op));
}

/* The position that is `step` further along the axes, which count as one; -1 beyond their ends. */
static MlirValue build_neighbour(rd_rank_op *self, rd_values device, rd_integers axes, int step) {
  rd_builder *at = &self->at;
  rd_values moved = {RD_COPY(at->ir->arena, MlirValue, device.items, device.count), device.count,
                     0};
  MlirValue rest =
      rd_build_binary(at, "arith.addi", rd_build_linear_index(at, self->grid, device, axes),
                      rd_build_index(at, step));
  for (int i = axes.count - 1; i >= 0; i--) {
    MlirValue size = rd_build_index(at, self->grid->axes[axes.items[i]].size);
    moved.items[axes.items[i]] = rd_build_binary(at, "arith.remui", rest, size);
    rest = rd_build_binary(at, "arith.divui", rest, size);
  }
  return rd_build_select(at, rd_build_compare(at, "eq", rest, rd_build_index(at, 0)),
                         rd_build_linear_index(at, self->grid, moved, all_axes(self)),
                         rd_build_index(at, -1));
}

rd_values rd_shard_neighbours(rd_rank_op *self) {
  rd_ir *ir = self->at.ir;
  rd_integers axes = rd_integers_of(ir, rd_attribute(self->op, "split_axes"));
  rd_values device = rd_operands(ir, self->op), neighbours = {0};
  bool valid = check_device(self, device);
  for (int i = 0; valid && i < axes.count; i++)
    valid = (axes.items[i] >= 0 && axes.items[i] < self->grid->axis_count) ||
            rd_op_error(ir, self->op, "'split_axes' names an axis that the grid does not have");
  for (int step = -1; valid && step <= 1; step += 2)
    RD_PUSH(ir->arena, &neighbours, build_neighbour(self, device, axes, step));
  return neighbours;
}

static MlirValue build_tile_extent(rd_rank_op *self, const redist_layout *layout, int dim,
                                   MlirValue position) {
  if (rd_uniform_extent(layout, dim) >= 0)
    return rd_build_index(&self->at, rd_uniform_extent(layout, dim));
  rd_integers extents = {0};
  for (int64_t at = 0; at < redist_mesh_size(layout->mesh); at++)
    RD_PUSH(self->at.ir->arena, &extents,
            redist_block_extent(layout, dim, redist_block_at(layout, dim, at)));
  return rd_build_table_entry(&self->at, extents, position);
}

rd_values rd_shard_shard_shape(rd_rank_op *self) {
  rd_ir *ir = self->at.ir;
  int operand = 0;
  rd_values dims = rd_rank_op_list(self, "dims", &operand), extents = {0};
  operand++;
  rd_values device = rd_rank_op_list(self, "device", &operand);
  rd_integers shape = {RD_NEW(ir->arena, int64_t, dims.count), dims.count, 0};
  bool valid = check_device(self, device);
  for (int d = 0; valid && d < dims.count; d++)
    valid = (rd_constant_integer(dims.items[d], &shape.items[d]) && shape.items[d] >= 0 &&
             dims.count == mlirOperationGetNumResults(self->op)) ||
            rd_op_error(ir, self->op, "shard.shard_shape needs a constant for each of its results");
  rd_sharding sharding;
  valid =
      valid && rd_shard_read_sharding(self->reader, rd_shard_sharding_of(ir, self->op), &sharding);
  const redist_layout *layout = valid ? rd_shard_layout(ir, self->op, &sharding, shape) : NULL;
  if (!layout)
    return extents;
  MlirValue position = rd_build_linear_index(&self->at, self->grid, device, all_axes(self));
  for (int d = 0; d < shape.count; d++)
    RD_PUSH(ir->arena, &extents, build_tile_extent(self, layout, d, position));
  return extents;
}
