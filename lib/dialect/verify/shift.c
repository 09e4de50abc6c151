/* Checks redist.shift. Any offset is valid, since cells that land outside the result are dropped.
 */
#include "dialect/verify/checks.h"
#include "layout/print.h"
#include "plan/step.h"

/* False unless the attribute is absent or a list of integers. */
static bool read_list(rd_ir *ir, MlirOperation op, const char *name, rd_integers *list) {
  *list = rd_integers_of(ir, rd_attribute(op, name));
  return !rd_has_attribute(op, name) || mlirAttributeIsADenseI64Array(rd_attribute(op, name));
}

static bool check_groups(rd_ir *ir, MlirOperation op, const char *name, int operand) {
  int64_t dim_count = mlirShapedTypeGetRank(mlirValueGetType(rd_operand(op, operand)));
  int64_t group_count = mlirOperationGetNumOperands(op) - 2, left = dim_count;
  rd_integers counts;
  bool covers =
      read_list(ir, op, name, &counts) && (counts.count == 0 || counts.count == group_count);
  for (int g = 0; g < group_count && covers; g++) {
    int64_t count = counts.count ? counts.items[g] : 1;
    covers = count >= 0 && count <= left;
    left -= covers ? count : 0;
  }
  return (covers && left == 0) ||
         rd_op_error(ir, op, "redist.shift: `%s` must deal the %d dimensions to the %d offsets",
                     name, (int)dim_count, (int)group_count);
}

bool rd_check_shift(rd_verifier *self, MlirOperation op) {
  rd_ir *ir = self->ir;
  int group_count = (int)mlirOperationGetNumOperands(op) - 2;
  MlirType into = mlirValueGetType(rd_operand(op, 0));
  if (!mlirTypeEqual(into, mlirValueGetType(rd_result(op, 0))) ||
      !mlirTypeEqual(rd_element_type(into), rd_element_type(mlirValueGetType(rd_operand(op, 1)))))
    return rd_op_error(
        ir, op,
        "redist.shift: the result must have the type of `into`, and the source its elements");
  if (group_count > REDIST_MAX_DIMS)
    return rd_op_error(ir, op, "redist.shift: it takes at most %d offsets", REDIST_MAX_DIMS);
  rd_integers periodic;
  bool valid = read_list(ir, op, "periodic", &periodic);
  for (int i = 0; i < periodic.count; i++)
    valid &= periodic.items[i] >= 0 && periodic.items[i] < group_count;
  if (!valid)
    return rd_op_error(ir, op, "redist.shift: `periodic` must list groups, from 0 to %d",
                       group_count - 1);
  return check_groups(ir, op, "result_groups", 0) && check_groups(ir, op, "source_groups", 1);
}

bool rd_check_tile_shift(rd_verifier *self, MlirOperation op) {
  for (int i = 0; i < 2; i++) {
    const redist_layout *layout = rd_tile_layout(self, op, rd_operand(op, i));
    if (layout->partial_count || rd_layout_overlaps(layout))
      return rd_op_error(self->ir, op,
                         "redist.shift: %s has a pending reduction, a window or a halo",
                         rd_layout_string(self->ir->arena, layout));
  }
  return true;
}
