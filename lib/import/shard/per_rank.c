/* Finds the functions that are written for one rank, and lowers their `shard` ops. */
#include "import/shard/per_rank.h"

#include "import/per_rank/region.h"
#include "import/shard/rank_op.h"
#include "layout/compare.h"

static const struct {
  const char *name;
  rd_rank_lowering *lower;
} lowerings[] = {
    {"shard.all_gather", rd_shard_all_gather},
    {"shard.all_reduce", rd_shard_all_reduce},
    {"shard.all_slice", rd_shard_all_slice},
    {"shard.all_to_all", rd_shard_all_to_all},
    {"shard.reduce_scatter", rd_shard_reduce_scatter},
    {"shard.broadcast", rd_shard_broadcast},
    {"shard.gather", rd_shard_gather},
    {"shard.scatter", rd_shard_scatter},
    {"shard.reduce", rd_shard_reduce},
    {"shard.shift", rd_shard_shift},
    {"shard.update_halo", rd_shard_tile_halo},
    {"shard.process_linear_index", rd_shard_linear_index},
    {"shard.process_multi_index", rd_shard_multi_index},
    {"shard.neighbors_linear_indices", rd_shard_neighbours},
    {"shard.shard_shape", rd_shard_shard_shape},
};

static rd_rank_lowering *lowering_of(MlirOperation op) {
  for (size_t i = 0; i < RD_COUNT(lowerings); i++)
    if (rd_op_is(op, lowerings[i].name))
      return lowerings[i].lower;
  return NULL;
}

static bool is_memref(MlirValue value) {
  return mlirTypeIsAMemRef(mlirValueGetType(value));
}

/* NULL after an error. */
static const redist_mesh *mesh_of(rd_shard_reader *reader, MlirOperation op) {
  MlirOperation namer =
      rd_op_is(op, "shard.shard_shape") ? rd_shard_sharding_of(reader->ir, op) : op;
  rd_sharding sharding = {0};
  if (mlirOperationIsNull(namer) || !rd_shard_read_grid(reader, namer, &sharding))
    return NULL;
  const redist_layout *layout = rd_shard_layout(reader->ir, op, &sharding, (rd_integers){0});
  if (layout && !rd_mesh_is_static(layout->mesh))
    rd_op_error(reader->ir, op, "'%s' needs a grid of known size, but @%s has a '?'",
                rd_op_name(reader->ir, op), sharding.grid_name);
  else if (layout && rd_op_touches(op, is_memref))
    rd_op_error(reader->ir, op, "'%s' is supported on tensors, before bufferization",
                rd_op_name(reader->ir, op));
  else if (layout)
    return layout->mesh;
  return NULL;
}

/* The declared type may know less. */
static bool lower(rd_rank_op *self, rd_rank_lowering *lowering) {
  rd_values values = lowering(self);
  for (int i = 0; i < values.count; i++) {
    MlirType declared = mlirValueGetType(rd_result(self->op, i));
    if (!mlirTypeEqual(mlirValueGetType(values.items[i]), declared))
      values.items[i] =
          rd_build_value(&self->at, "tensor.cast", declared, RD_VALUES(values.items[i]));
  }
  if (values.count)
    rd_replace(self->op, values);
  return values.count > 0;
}

/* Each op goes by its own grid. The function's is that of the first, and the others' are the same
 * ranks in another shape. */
static bool import_function(rd_shard_reader *reader, MlirOperation function) {
  rd_ir *ir = reader->ir;
  const redist_mesh *first = NULL;
  rd_ops ops = rd_nested_ops(ir, function);
  for (int i = 0; i < ops.count; i++) {
    MlirOperation op = ops.items[i];
    rd_rank_lowering *lowering = lowering_of(op);
    if (!lowering)
      continue;
    const redist_mesh *mesh = mesh_of(reader, op);
    if (!mesh)
      return false;
    first = first ? first : mesh;
    if (redist_mesh_size(mesh) != redist_mesh_size(first))
      return rd_op_error(ir, op, "the grids of a function for one rank must have as many ranks");
    rd_rank_op self = {reader, op, rd_before(ir, op), mesh, rd_manual_everywhere(first)};
    if (!lower(&self, lowering))
      return false;
  }
  return !first || rd_stack_ports(ir, function, first);
}

/* Grids stay while any other `shard` op does, so that it verifies until it is refused. */
static void drop_leftovers(rd_ir *ir, MlirOperation module) {
  rd_ops ops = rd_nested_ops(ir, module), grids = {0};
  bool needed = false;
  for (int i = ops.count - 1; i >= 0; i--) {
    MlirOperation op = ops.items[i];
    if (rd_op_is(op, "shard.grid"))
      RD_PUSH(ir->arena, &grids, op);
    else if ((rd_op_is(op, "shard.sharding") || rd_op_is(op, "shard.get_sharding")) &&
             !rd_is_used(rd_result(op, 0)))
      mlirOperationDestroy(op);
    else
      needed |= rd_op_in_dialect(op, "shard");
  }
  for (int i = 0; !needed && i < grids.count; i++)
    mlirOperationDestroy(grids.items[i]);
}

bool rd_import_shard_per_rank(rd_ir *ir, MlirOperation module) {
  rd_shard_reader reader = rd_shard_reader_of(ir, module);
  rd_ops functions = rd_functions(ir, module);
  bool imported = true;
  for (int f = 0; f < functions.count; f++)
    imported &= import_function(&reader, functions.items[f]);
  drop_leftovers(ir, module);
  return imported;
}
