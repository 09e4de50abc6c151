/* Reads grids and shardings from `shard` ops. */
#include "import/shard/read.h"

#include <string.h>

rd_shard_reader rd_shard_reader_of(rd_ir *ir, MlirOperation module) {
  rd_shard_reader reader = {ir, {.arena = ir->arena}};
  rd_ops ops = rd_block_ops(ir, rd_body(module, 0));
  for (int i = 0; i < ops.count; i++)
    if (rd_op_is(ops.items[i], "shard.grid")) {
      const char *name = rd_string_of(ir, rd_attribute(ops.items[i], "sym_name"));
      rd_map_put_bytes(&reader.grids, name, strlen(name), ops.items[i].ptr);
    }
  return reader;
}

bool rd_shard_is_for_one_rank(MlirOperation op) {
  return rd_op_in_dialect(op, "shard") && !rd_op_is(op, "shard.shard") &&
         !rd_op_is(op, "shard.sharding") && !rd_op_is(op, "shard.get_sharding") &&
         !rd_op_is(op, "shard.grid_shape");
}

bool rd_shard_is_for_users(MlirOperation op) {
  return rd_op_is(op, "shard.shard") &&
         !mlirAttributeIsNull(rd_attribute(op, "annotate_for_users"));
}

MlirOperation rd_shard_annotation_of(rd_ir *ir, MlirValue tensor) {
  while (rd_op_is(rd_producer(tensor), "shard.update_halo"))
    tensor = rd_operand(rd_producer(tensor), 0);
  if (rd_op_is(rd_producer(tensor), "shard.shard"))
    return rd_producer(tensor);
  rd_ops users = rd_users(ir, tensor);
  for (int i = 0; i < users.count; i++)
    if (rd_op_is(users.items[i], "shard.shard") && !rd_shard_is_for_users(users.items[i]) &&
        rd_op_is(rd_producer(rd_operand(users.items[i], 1)), "shard.sharding"))
      return users.items[i];
  return (MlirOperation){NULL};
}

static MlirValue sharding_operand(MlirOperation op) {
  return rd_operand(op,
                    rd_op_is(op, "shard.shard")
                        ? 1
                        : mlirDenseI32ArrayGetElement(rd_attribute(op, "operandSegmentSizes"), 0));
}

MlirOperation rd_shard_sharding_of(rd_ir *ir, MlirOperation shard) {
  MlirOperation op = rd_producer(sharding_operand(shard));
  while (rd_op_is(op, "shard.get_sharding")) {
    MlirOperation annotation = rd_shard_annotation_of(ir, rd_operand(op, 0));
    if (mlirOperationIsNull(annotation)) {
      rd_op_error(ir, op, "shard.get_sharding needs a tensor that a shard.shard annotates");
      return annotation;
    }
    op = rd_producer(rd_operand(annotation, 1));
  }
  if (rd_op_is(op, "shard.sharding"))
    return op;
  rd_op_error(ir, shard, "the sharding must come from a shard.sharding in the same function");
  return (MlirOperation){NULL};
}

/* Reads a list in which each `?` stands for the next operand. */
static bool read_list(rd_ir *ir, MlirOperation op, const char *name, int *operand,
                      rd_integers *list) {
  *list = rd_integers_of(ir, rd_attribute(op, rd_format(ir->arena, "static_%s", name)));
  for (int i = 0; i < list->count; i++) {
    if (list->items[i] != REDIST_DYNAMIC)
      continue;
    if (*operand >= mlirOperationGetNumOperands(op) ||
        !rd_constant_integer(rd_operand(op, *operand), &list->items[i]))
      return rd_op_error(ir, op, "%s must be constants", name);
    ++*operand;
  }
  return true;
}

bool rd_shard_read_grid(rd_shard_reader *reader, MlirOperation op, rd_sharding *sharding) {
  const char *name = sharding->grid_name = rd_string_of(reader->ir, rd_attribute(op, "grid"));
  MlirOperation grid = {rd_map_get_bytes(&reader->grids, name, strlen(name))};
  if (mlirOperationIsNull(grid))
    return rd_op_error(reader->ir, op, "unknown grid @%s: it must be in the outermost module",
                       name);
  sharding->grid_shape = rd_integers_of(reader->ir, rd_attribute(grid, "shape"));
  return true;
}

bool rd_shard_read_sharding(rd_shard_reader *reader, MlirOperation op, rd_sharding *sharding) {
  rd_ir *ir = reader->ir;
  const char *axes = rd_attribute_text(ir, rd_attribute(op, "split_axes"));
  redist_error error;
  if (rd_split_axes_parse(ir->arena, axes, strlen(axes), &sharding->split_axes, &error) !=
      REDIST_OK)
    return rd_op_error(ir, op, "split_axes: %s", error.message);
  int operand = rd_op_is(op, "shard.update_halo");
  return rd_shard_read_grid(reader, op, sharding) &&
         read_list(ir, op, "sharded_dims_offsets", &operand, &sharding->offsets) &&
         read_list(ir, op, "halo_sizes", &operand, &sharding->halo_sizes);
}

const redist_layout *rd_shard_layout(rd_ir *ir, MlirOperation op, const rd_sharding *sharding,
                                     rd_integers shape) {
  const redist_layout *layout;
  redist_error error;
  if (rd_sharding_layout(ir->arena, sharding, shape, &layout, &error) == REDIST_OK)
    return layout;
  rd_op_error(ir, op, "%s", error.message);
  return NULL;
}

const redist_layout *rd_shard_annotated_layout(rd_shard_reader *reader, MlirOperation op) {
  rd_ir *ir = reader->ir;
  MlirOperation source = rd_shard_sharding_of(ir, op);
  rd_sharding sharding;
  if (mlirOperationIsNull(source) || !rd_shard_read_sharding(reader, source, &sharding))
    return NULL;
  return rd_shard_layout(ir, op, &sharding, rd_shape(ir, mlirValueGetType(rd_result(op, 0))));
}
