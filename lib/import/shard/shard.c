/* Rewrites the annotations of the `shard` dialect.
 *
 * A plain shard.shard says in which layout its operand is made, and one with annotate_for_users
 * in which layout it is wanted. After the latter, any annotation is one more change of layout. */
#include "import/shard/shard.h"

#include "import/shard/halo.h"
#include "ir/layouts.h"
#include "layout/compare.h"
#include "support/checked.h"

static void fold_grid_shape(rd_shard_reader *reader, MlirOperation op) {
  rd_ir *ir = reader->ir;
  rd_sharding sharding;
  if (!rd_shard_read_grid(reader, op, &sharding))
    return;
  rd_integers axes = rd_integers_of(ir, rd_attribute(op, "axes"));
  rd_builder builder = rd_before(ir, op);
  rd_values sizes = {0};
  for (int i = 0; i < mlirOperationGetNumResults(op); i++) {
    int64_t size = sharding.grid_shape.items[axes.count > 0 ? axes.items[i] : i];
    if (size == REDIST_DYNAMIC && rd_is_used(rd_result(op, i))) {
      rd_op_error(ir, op, "shard.grid_shape of an axis of size ? is not supported");
      return;
    }
    RD_PUSH(ir->arena, &sizes, rd_build_index(&builder, rd_max(size, 0)));
  }
  rd_replace(op, sizes);
}

/* NULL for an op that has none, and after an error. */
static const redist_layout *layout_of(rd_shard_reader *reader, MlirOperation op) {
  if (rd_op_is(op, "shard.shard"))
    return rd_shard_annotated_layout(reader, op);
  return rd_op_is(op, "shard.update_halo") && rd_shard_updates_array(reader->ir, op)
             ? rd_shard_halo_layout(reader, op)
             : NULL;
}

/* An argument keeps its first layout; the verifier reports any other as a conflict. */
static void annotate_if_argument(rd_ir *ir, MlirValue value, MlirAttribute layout) {
  if (!mlirValueIsABlockArgument(value))
    return;
  MlirOperation owner = mlirBlockGetParentOperation(mlirBlockArgumentGetOwner(value));
  int index = (int)mlirBlockArgumentGetArgNumber(value);
  if (rd_op_is(owner, "func.func") &&
      mlirBlockEqual(rd_body(owner, 0), mlirBlockArgumentGetOwner(value)) &&
      mlirAttributeIsNull(rd_port_attribute(owner, RD_ARGUMENT, index, "redist.layout")))
    rd_set_port_attribute(ir, owner, RD_ARGUMENT, index, "redist.layout", layout);
}

static MlirValue build_counterpart(rd_ir *ir, MlirOperation op, const redist_layout *layout) {
  MlirValue tensor = rd_operand(op, 0);
  MlirAttribute text = rd_layout_attribute(ir, rd_layout_simplify(ir->arena, layout));
  bool is_halo = rd_op_is(op, "shard.update_halo");
  bool producer =
      !is_halo && !rd_shard_is_for_users(op) && !rd_shard_is_for_users(rd_producer(tensor));
  if (producer || (is_halo && mlirOperationIsNull(rd_shard_annotation_of(ir, tensor))))
    annotate_if_argument(ir, tensor, text);
  rd_builder builder = rd_before(ir, op);
  rd_op_spec spec = {
      is_halo ? "redist.update_halo" : "redist.annotate", RD_VALUES(tensor),
      RD_TYPES(mlirValueGetType(tensor)),
      RD_ATTRIBUTES({"layout", text},
                    {"producer", producer ? mlirUnitAttrGet(ir->context) : mlirAttributeGetNull()}),
      0};
  return rd_result(rd_build(&builder, spec), 0);
}

bool rd_import_shard(rd_ir *ir, MlirOperation module) {
  rd_shard_reader reader = rd_shard_reader_of(ir, module);
  rd_ops ops = rd_nested_ops(ir, module);
  /* Every op is read before any is replaced, since each looks at its neighbours. */
  MlirValue *counterparts = RD_NEW(ir->arena, MlirValue, ops.count);
  for (int i = 0; i < ops.count; i++) {
    const redist_layout *layout = layout_of(&reader, ops.items[i]);
    if (layout)
      counterparts[i] = build_counterpart(ir, ops.items[i], layout);
  }
  for (int i = 0; i < ops.count; i++)
    if (!mlirValueIsNull(counterparts[i]))
      rd_replace(ops.items[i], RD_VALUES(counterparts[i]));
    else if (rd_op_is(ops.items[i], "shard.grid_shape"))
      fold_grid_shape(&reader, ops.items[i]);
  return ir->error_count == 0;
}
