/* No split of 7x9 is one of 9x7, but each is one of 63. So such dimensions are merged first, and
 * only the cells at the ends of the blocks move:
 *
 *   [7, 9] -> [9, 7]    becomes    [7, 9] -> [63] -> [9, 7]
 */
#include "transforms/rewrite/reshapes.h"

#include "ir/build.h"
#include "ir/shapes.h"

static bool nests_with_all(int64_t boundary, rd_integers others) {
  for (int i = 0; i < others.count; i++)
    if (boundary % others.items[i] && others.items[i] % boundary)
      return false;
  return true;
}

static void merge_before_splitting(rd_ir *ir, MlirOperation reshape) {
  MlirType from = mlirValueGetType(rd_operand(reshape, 0));
  MlirType to = mlirValueGetType(rd_result(reshape, 0));
  if (!mlirShapedTypeHasStaticShape(from) || !mlirShapedTypeHasStaticShape(to))
    return;
  rd_integers own = rd_boundaries_of(ir, rd_shape(ir, from)),
              others = rd_boundaries_of(ir, rd_shape(ir, to)), merged = {0};
  if (own.count == 0 || own.items[own.count - 1] == 0)
    return;
  for (int64_t d = 0, covered = 1; d < own.count; d++)
    if (nests_with_all(own.items[d], others)) {
      RD_PUSH(ir->arena, &merged, own.items[d] / covered);
      covered = own.items[d];
    }
  if (merged.count == own.count)
    return;
  rd_builder builder = rd_before(ir, reshape);
  mlirOperationSetOperand(reshape, 0,
                          rd_build_value(&builder, "redist.reshape",
                                         rd_tensor_type(merged, rd_element_type(from)),
                                         RD_VALUES(rd_operand(reshape, 0))));
}

void rd_merge_reshapes(rd_ir *ir, MlirOperation function) {
  rd_ops ops = rd_nested_ops(ir, function);
  for (int i = 0; i < ops.count; i++)
    if (rd_op_is(ops.items[i], "redist.reshape"))
      merge_before_splitting(ir, ops.items[i]);
}
