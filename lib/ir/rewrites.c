/* Small rewrites that serve both the core form and the per-rank form. */
#include "ir/rewrites.h"

#include "ir/effects.h"
#include "ir/generic.h"
#include "ir/layouts.h"

void rd_replace_splat(rd_ir *ir, MlirOperation constant) {
  MlirAttribute value = rd_attribute(constant, "value");
  MlirType type = mlirValueGetType(rd_result(constant, 0)), element = rd_element_type(type);
  if (!mlirTypeIsARankedTensor(type) || !mlirAttributeIsADenseElements(value) ||
      !mlirDenseElementsAttrIsSplat(value) ||
      (mlirTypeIsAInteger(element) && !mlirIntegerTypeIsSignless(element)))
    return;
  rd_builder builder = rd_before(ir, constant);
  rd_op_spec spec = {.name = mlirTypeIsAComplex(element) ? "complex.constant" : "arith.constant",
                     .results = RD_TYPES(element),
                     .attributes =
                         RD_ATTRIBUTES({"value", mlirDenseElementsAttrGetSplatValue(value)})};
  MlirValue scalar = rd_result(rd_build(&builder, spec), 0);
  MlirValue empty = rd_build_value(
      &builder, rd_is_tile_type(type) ? "redist.empty" : "tensor.empty", type, (rd_values){0});
  rd_replace(constant, RD_VALUES(rd_build_fill(&builder, empty, scalar)));
}

bool rd_is_dead(MlirOperation op) {
  static const char *const pure[] = {"arith", "complex", "linalg", "math", "redist", "tensor"};
  int result_count = (int)mlirOperationGetNumResults(op);
  for (int i = 0; i < result_count; i++)
    if (rd_is_used(rd_result(op, i)))
      return false;
  /* This one speaks for the operand's other users too. */
  if (rd_op_is(op, "redist.annotate") && !mlirAttributeIsNull(rd_attribute(op, "producer")))
    return !mlirOperationIsNull(rd_only_user(rd_operand(op, 0)));
  for (size_t i = 0; i < RD_COUNT(pure); i++)
    if (rd_op_in_dialect(op, pure[i]))
      return result_count > 0 && !rd_has_effects(op);
  return false;
}

/* Backwards, so that a whole dead chain goes in one visit. */
void rd_remove_dead_ops(rd_ir *ir, MlirOperation parent) {
  for (int region = 0; region < mlirOperationGetNumRegions(parent); region++) {
    rd_ops ops = rd_block_ops(ir, rd_body(parent, region));
    for (int i = ops.count - 1; i >= 0; i--) {
      if (rd_is_dead(ops.items[i]))
        mlirOperationDestroy(ops.items[i]);
      else
        rd_remove_dead_ops(ir, ops.items[i]);
    }
  }
}
