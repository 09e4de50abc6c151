/* What the passes share. */
#include "schedule/passes/passes.h"

#include "ir/rewrites.h"

void rd_rewrite_each(rd_ir *ir, MlirOperation function, const char *name,
                     void (*rewrite)(rd_ir *ir, MlirOperation op)) {
  rd_ops ops = rd_nested_ops(ir, function);
  for (int i = 0; i < ops.count; i++)
    if (rd_op_is(ops.items[i], name) && !rd_is_dead(ops.items[i]))
      rewrite(ir, ops.items[i]);
  rd_remove_dead_ops(ir, function);
}
