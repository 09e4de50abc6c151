/* Upstream writes shard.update_halo on one rank's tile. On a tensor that is annotated it means the
 * whole array, and so it can where a function does nothing but pass tiles through it. */
#include "import/shard/halo.h"

#include "import/per_rank/region.h"
#include "layout/compare.h"
#include "support/checked.h"

static bool split_alike(const redist_dim *a, const redist_dim *b) {
  bool alike = a->part_count == b->part_count;
  for (int i = 0; alike && i < a->part_count; i++)
    alike = a->parts[i].axis == b->parts[i].axis;
  return alike;
}

/* The op may name only some of the split dimensions, and may widen their halos. */
static const redist_layout *with_halos(rd_ir *ir, MlirOperation op, const redist_layout *held,
                                       const redist_layout *named) {
  redist_layout *layout = RD_COPY(ir->arena, redist_layout, held, 1);
  redist_dim *dims = RD_COPY(ir->arena, redist_dim, held->dims, held->dim_count);
  layout->dims = dims;
  for (int d = 0; d < held->dim_count; d++) {
    const redist_dim *dim = &named->dims[d];
    if (dim->part_count == 0)
      continue;
    if (!rd_mesh_equal(held->mesh, named->mesh) || !split_alike(dim, &dims[d])) {
      rd_op_error(ir, op, "shard.update_halo splits dimension %d unlike its operand's sharding", d);
      return NULL;
    }
    dims[d].halo_low = rd_max(dims[d].halo_low, dim->halo_low);
    dims[d].halo_high = rd_max(dims[d].halo_high, dim->halo_high);
  }
  return layout;
}

static bool passes_straight_through(rd_ir *ir, MlirOperation op) {
  MlirValue tile = rd_operand(op, 0);
  rd_ops users = rd_users(ir, rd_result(op, 0));
  bool straight = mlirValueIsABlockArgument(tile) && rd_users(ir, tile).count == 1 &&
                  rd_op_is(mlirOperationGetParentOperation(op), "func.func") &&
                  rd_function_is_public(mlirOperationGetParentOperation(op));
  for (int i = 0; i < users.count; i++)
    straight &= rd_op_is(users.items[i], "func.return");
  rd_ops ops = straight ? rd_nested_ops(ir, mlirOperationGetParentOperation(op)) : (rd_ops){0};
  for (int i = 0; i < ops.count; i++)
    straight &=
        rd_op_is(ops.items[i], "shard.update_halo") || !rd_shard_is_for_one_rank(ops.items[i]);
  return straight;
}

bool rd_shard_updates_array(rd_ir *ir, MlirOperation op) {
  return rd_is_tensor(rd_operand(op, 0)) &&
         (!mlirOperationIsNull(rd_shard_annotation_of(ir, rd_operand(op, 0))) ||
          passes_straight_through(ir, op));
}

/* Turns a tile's extents into the array's. `split` gives the blocks and the halos. */
static bool widen(rd_ir *ir, MlirOperation op, const redist_layout *split, rd_integers shape) {
  for (int d = 0; d < shape.count; d++) {
    int64_t *extent = &shape.items[d];
    if (split->dims[d].part_count == 0 || *extent == REDIST_DYNAMIC)
      continue;
    int64_t owned = *extent - split->dims[d].halo_low - split->dims[d].halo_high;
    if (owned < 1)
      return rd_op_error(ir, op, "dimension %d of the tile has no room beside its halos", d);
    if (!rd_mesh_is_static(split->mesh))
      return rd_op_error(ir, op, "on a grid with '?', dimension %d of the tile must be '?' too", d);
    if (!rd_multiply(owned, redist_block_count(split, d), extent))
      return rd_op_error(ir, op, "the array's size overflows at dimension %d", d);
  }
  return true;
}

static void retype(rd_ir *ir, MlirOperation op, const redist_layout *layout) {
  MlirType type = rd_array_type(layout, mlirValueGetType(rd_result(op, 0)));
  mlirBlockArgumentSetType(rd_operand(op, 0), type);
  mlirValueSetType(rd_result(op, 0), type);
  MlirOperation function = mlirOperationGetParentOperation(op);
  MlirBlock body = rd_body(function, 0);
  rd_types inputs = rd_types_of(ir, rd_arguments(ir, body));
  rd_types results = rd_types_of(ir, rd_operands(ir, mlirBlockGetTerminator(body)));
  rd_set_attribute(function, "function_type",
                   mlirTypeAttrGet(mlirFunctionTypeGet(ir->context, inputs.count, inputs.items,
                                                       results.count, results.items)));
}

const redist_layout *rd_shard_halo_layout(rd_shard_reader *reader, MlirOperation op) {
  rd_ir *ir = reader->ir;
  MlirValue tensor = rd_operand(op, 0);
  MlirOperation annotation = rd_shard_annotation_of(ir, tensor);
  const redist_layout *layout;
  if (mlirOperationIsNull(annotation)) {
    layout = rd_shard_tile_layout(reader, op, tensor);
    if (layout)
      retype(ir, op, layout);
    return layout;
  }
  rd_sharding sharding;
  layout = rd_shard_read_sharding(reader, op, &sharding)
               ? rd_shard_layout(ir, op, &sharding, rd_shape(ir, mlirValueGetType(tensor)))
               : NULL;
  const redist_layout *held = layout ? rd_shard_annotated_layout(reader, annotation) : NULL;
  return held ? with_halos(ir, op, held, layout) : NULL;
}

const redist_layout *rd_shard_tile_layout(rd_shard_reader *reader, MlirOperation op,
                                          MlirValue tile) {
  rd_sharding sharding;
  rd_integers shape = rd_shape(reader->ir, mlirValueGetType(tile));
  const redist_layout *named = rd_shard_read_sharding(reader, op, &sharding)
                                   ? rd_shard_layout(reader->ir, op, &sharding, shape)
                                   : NULL;
  return named && widen(reader->ir, op, named, shape)
             ? rd_shard_layout(reader->ir, op, &sharding, shape)
             : NULL;
}
