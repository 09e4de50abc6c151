/* Ops that do more than make their results. */
#include "ir/effects.h"

#include "ir/generic.h"

bool rd_has_effects(MlirOperation op) {
  if (rd_op_is(op, "redist.call"))
    return !mlirAttributeIsNull(rd_attribute(op, "effects"));
  if (rd_op_is(op, "func.call"))
    return !rd_is_in_generic(op);
  for (int r = 0; !rd_op_is(op, "linalg.generic") && r < mlirOperationGetNumRegions(op); r++) {
    MlirBlock body = rd_body(op, r);
    if (mlirBlockIsNull(body))
      continue;
    for (MlirOperation inner = mlirBlockGetFirstOperation(body); !mlirOperationIsNull(inner);
         inner = mlirOperationGetNextInBlock(inner))
      if (rd_has_effects(inner))
        return true;
  }
  return false;
}
