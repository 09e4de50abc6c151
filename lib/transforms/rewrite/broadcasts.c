/* Each reader of a broadcast gets its own copy, so that only the small operand ever changes layout:
 *
 *   b = broadcast(v);  f(b);  g(b)    ->    f(broadcast(v));  g(broadcast(v))
 */
#include "transforms/rewrite/broadcasts.h"

#include "ir/generic.h"
#include "transforms/analysis/loops.h"

enum { MAX_BROADCAST_COPIES = 8 };

static void unshare_broadcast(rd_ir *ir, MlirOperation broadcast) {
  MlirValue value = rd_result(broadcast, 0);
  rd_ops users = rd_users(ir, value);
  for (int u = 1; u < users.count && users.count <= MAX_BROADCAST_COPIES; u++) {
    MlirOperation copy = mlirOperationClone(broadcast);
    rd_builder builder = rd_after(ir, broadcast);
    rd_insert(&builder, copy);
    MlirOpOperand use = mlirValueGetFirstUse(value);
    mlirOperationSetOperand(mlirOpOperandGetOwner(use), mlirOpOperandGetOperandNumber(use),
                            rd_result(copy, 0));
  }
}

void rd_unshare_broadcasts(rd_ir *ir, MlirOperation function) {
  rd_ops ops = rd_nested_ops(ir, function);
  for (int i = ops.count - 1; i >= 0; i--)
    if (rd_is_copy(ops.items[i]) && rd_repeats_inputs(ir, ops.items[i]))
      unshare_broadcast(ir, ops.items[i]);
}
