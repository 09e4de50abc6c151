/* Migrates IR that earlier releases wrote. Only the per-rank form states its version, so each
 * migration recognises the old spelling itself, and serves the core form too. Version 1 had no
 * redist.crop, and printed the mark of rd_inner_subscript; rd_restore_crops migrates that. */
#include "dialect/stored.h"

#include "dialect/dialect.h"
#include "dialect/nesting.h"
#include "ir/build.h"

/* Version 1 had eight optional slots for the tensors. */
static void migrate_sort(MlirOperation op) {
  mlirOperationRemoveDiscardableAttributeByName(op, rd_ref("operandSegmentSizes"));
  mlirOperationRemoveDiscardableAttributeByName(op, rd_ref("resultSegmentSizes"));
}

bool rd_open_stored(rd_ir *ir, MlirOperation module) {
  MlirAttribute stated = rd_attribute(module, "redist.version");
  int64_t version = mlirAttributeIsNull(stated) ? 1 : rd_integer_of(stated, 0);
  if (version < 1 || version > RD_IR_VERSION)
    return rd_op_error(ir, module, "this release reads redist.version 1 to %d, not %s",
                       RD_IR_VERSION, rd_attribute_text(ir, stated));
  if (!rd_check_op_nesting(ir, module))
    return false;
  if (version == RD_IR_VERSION)
    return true;
  rd_ops ops = rd_nested_ops(ir, module);
  for (int i = 0; i < ops.count; i++)
    if (rd_op_is(ops.items[i], "redist.sort"))
      migrate_sort(ops.items[i]);
  if (rd_is_per_rank(module))
    rd_set_attribute(module, "redist.version", rd_i64_attribute(ir, RD_IR_VERSION));
  return true;
}
