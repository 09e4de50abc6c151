#include "schedule/form/ahead.h"

#include "dialect/dialect.h"
#include "schedule/form/attributes.h"

int64_t rd_last_index(MlirOperation loop) {
  int64_t first, end, step;
  if (!rd_op_is(loop, "scf.for") || !rd_constant_integer(rd_operand(loop, 0), &first) ||
      !rd_constant_integer(rd_operand(loop, 1), &end) ||
      !rd_constant_integer(rd_operand(loop, 2), &step) || first < 0 || end <= first ||
      end > INT32_MAX || step < 1 || end - first <= step)
    return -1;
  return first + (end - first - 1) / step * step;
}

/* Whether only the next trip reads the tile. */
static bool is_only_carried(MlirValue tile) {
  MlirOperation user = rd_only_user(tile);
  if (rd_op_is(user, "redist.wait"))
    return is_only_carried(rd_result(user, 0));
  MlirOperation loop = mlirOperationGetParentOperation(rd_producer(tile));
  if (!rd_op_is(user, "scf.yield") ||
      !mlirOperationEqual(mlirOperationGetParentOperation(user), loop))
    return false;
  for (int i = 0; i < mlirOperationGetNumOperands(user); i++)
    if (mlirValueEqual(rd_operand(user, i), tile) &&
        !mlirOpOperandIsNull(mlirValueGetFirstUse(rd_result(loop, i))))
      return false;
  return true;
}

void rd_check_ahead(rd_ir *ir, MlirOperation op) {
  redist_step_kind kind;
  if (!rd_is_step(op, &kind) || rd_last_index(mlirOperationGetParentOperation(op)) < 0 ||
      !is_only_carried(rd_result(op, 0)))
    rd_op_error(ir, op,
                RD_AHEAD " needs a step in an scf.for with constant bounds, whose result only the "
                         "next trip reads");
}
