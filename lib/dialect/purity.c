/* All ranks run one program, so a step that is dead, repeated or invariant is so on all of them.
 * Only sinking can separate them, into a branch that some do not take. */
#include "dialect/purity.h"

#include "dialect/dialect.h"
#include "ir/effects.h"

/* Annotations speak for other ops too, and a schedule has given each op its memory. */
static bool is_in_plain_per_rank_form(MlirOperation op) {
  for (; !mlirOperationIsNull(op); op = mlirOperationGetParentOperation(op)) {
    if (rd_op_is(op, "builtin.module"))
      return rd_is_per_rank(op);
    if (rd_op_is(op, "func.func") && rd_has_attribute(op, "redist.scheduled"))
      return false;
  }
  return false;
}

static bool is_in_branch(MlirOperation user, MlirBlock outside) {
  while (!mlirOperationIsNull(user) && !mlirBlockEqual(mlirOperationGetBlock(user), outside)) {
    user = mlirOperationGetParentOperation(user);
    if (rd_op_is(user, "scf.if"))
      return true;
  }
  return false;
}

static bool could_sink(MlirOperation op) {
  for (int k = 0; k < mlirOperationGetNumResults(op); k++)
    for (MlirOpOperand use = mlirValueGetFirstUse(rd_result(op, k)); !mlirOpOperandIsNull(use);
         use = mlirOpOperandGetNextUse(use))
      if (!is_in_branch(mlirOpOperandGetOwner(use), mlirOperationGetBlock(op)))
        return false;
  return true;
}

rd_purity rd_purity_of(MlirOperation op) {
  if (!is_in_plain_per_rank_form(op) || mlirOperationGetNumResults(op) == 0 || rd_has_effects(op))
    return RD_STAYS;
  bool may_fault = rd_op_is(op, "redist.call");
  return may_fault || (rd_op_touches(op, rd_is_tensor) && could_sink(op)) ? RD_MAY_GO : RD_MAY_MOVE;
}
