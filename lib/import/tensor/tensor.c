/* Applies each tensor op's lowering, then sweeps away what nothing uses. */
#include "import/tensor/tensor.h"

#include "import/tensor/lowering.h"
#include "ir/rewrites.h"

static const struct {
  const char *name;
  rd_tensor_lowering *lower;
  bool only_makes_cells; /* It puts none in another place. */
} lowerings[] = {
    {"arith.constant", rd_lower_constant, true},
    {"bufferization.alloc_tensor", rd_lower_alloc, true},
    {"bufferization.materialize_in_destination", rd_lower_materialize, true},
    {"linalg.pack", rd_lower_pack, false},
    {"linalg.unpack", rd_lower_unpack, false},
    {"tensor.bitcast", rd_lower_bitcast, true},
    {"tensor.collapse_shape", rd_lower_collapse, false},
    {"tensor.concat", rd_lower_concat, false},
    {"tensor.expand_shape", rd_lower_expand, false},
    {"tensor.extract_slice", rd_lower_extract_slice, false},
    {"tensor.from_elements", rd_lower_from_elements, false},
    {"tensor.gather", rd_lower_gather, false},
    {"tensor.generate", rd_lower_generate, true},
    {"tensor.insert", rd_lower_insert, false},
    {"tensor.insert_slice", rd_lower_insert_slice, false},
    {"tensor.pad", rd_lower_pad, false},
    {"tensor.reshape", rd_lower_reshape, false},
    {"tensor.scatter", rd_lower_scatter, false},
    {"tensor.splat", rd_lower_splat, true},
    {"ub.poison", rd_lower_poison, true},
};

static rd_tensor_lowering *lowering_of(MlirOperation op) {
  for (size_t i = 0; i < RD_COUNT(lowerings); i++)
    if (rd_op_is(op, lowerings[i].name) && mlirOperationGetNumResults(op) == 1)
      return rd_is_tensor(rd_result(op, 0)) || rd_op_is(op, "ub.poison") ? lowerings[i].lower
                                                                         : NULL;
  return NULL;
}

static bool only_makes_cells(rd_tensor_lowering *lowering) {
  for (size_t i = 0; i < RD_COUNT(lowerings); i++)
    if (lowerings[i].lower == lowering)
      return lowerings[i].only_makes_cells;
  return false;
}

static bool has_no_elements(rd_ir *ir, MlirType type) {
  rd_integers shape = rd_shape(ir, type);
  bool empty = false;
  for (int d = 0; d < shape.count; d++)
    empty = empty || shape.items[d] == 0;
  return empty && mlirShapedTypeHasStaticShape(type);
}

static void lower(rd_ir *ir, MlirOperation op, rd_tensor_lowering *lowering) {
  rd_builder builder = rd_before(ir, op);
  MlirType type = mlirValueGetType(rd_result(op, 0));
  MlirValue value = has_no_elements(ir, type)
                        ? rd_build_value(&builder, "tensor.empty", type, (rd_values){0})
                        : lowering(&builder, op);
  if (mlirValueIsNull(value))
    return;
  if (!mlirTypeEqual(mlirValueGetType(value), type))
    value = rd_build_value(&builder, "tensor.cast", type, RD_VALUES(value));
  rd_replace(op, RD_VALUES(value));
}

bool rd_lower_tensor_makers(rd_ir *ir, MlirOperation module) {
  rd_ops ops = rd_nested_ops(ir, module);
  for (int i = 0; i < ops.count; i++) {
    rd_tensor_lowering *lowering = lowering_of(ops.items[i]);
    if (only_makes_cells(lowering))
      lower(ir, ops.items[i], lowering);
  }
  return true;
}

/* These go before the ops that make their parts or their shape are lowered. */
static bool looks_at_producers(rd_tensor_lowering *lowering) {
  return lowering == rd_lower_concat || lowering == rd_lower_reshape;
}

bool rd_lower_tensor_ops(rd_ir *ir, MlirOperation module) {
  int errors_before = ir->error_count;
  /* The outermost first. */
  rd_ops ops = rd_nested_ops(ir, module);
  for (int i = ops.count - 1; i >= 0; i--)
    if (looks_at_producers(lowering_of(ops.items[i])))
      lower(ir, ops.items[i], lowering_of(ops.items[i]));
  ops = rd_nested_ops(ir, module);
  for (int i = 0; i < ops.count; i++) {
    rd_tensor_lowering *lowering = lowering_of(ops.items[i]);
    if (lowering && !looks_at_producers(lowering))
      lower(ir, ops.items[i], lowering);
  }
  rd_remove_dead_ops(ir, module);
  return ir->error_count == errors_before;
}
