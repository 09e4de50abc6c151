/* What the passes share. */
#include "schedule/passes/passes.h"

#include "ir/layouts.h"
#include "ir/rewrites.h"

void rd_rewrite_each(rd_ir *ir, MlirOperation function, const char *name,
                     void (*rewrite)(rd_ir *ir, MlirOperation op)) {
  rd_ops ops = rd_nested_ops(ir, function);
  for (int i = 0; i < ops.count; i++)
    if (rd_op_is(ops.items[i], name) && !rd_is_dead(ops.items[i]))
      rewrite(ir, ops.items[i]);
  rd_remove_dead_ops(ir, function);
}

const redist_layout *rd_layout_of(rd_ir *ir, MlirValue tile) {
  return rd_layout_of_type(ir, rd_producer(tile), mlirValueGetType(tile));
}

MlirValue rd_build_empty(rd_builder *builder, MlirType type) {
  return rd_build_value(builder, "redist.empty", type, (rd_values){0});
}

MlirValue rd_build_move(rd_builder *builder, rd_access from, rd_access to) {
  const rd_access accesses[] = {from, to};
  MlirOperation op = rd_build_generic(builder, &(rd_generic){to.dim_count, NULL, 1, 1, accesses});
  rd_builder body = rd_at_end(builder->ir, rd_body(op, 0), builder->location);
  rd_build_yield(&body, RD_VALUES(mlirBlockGetArgument(body.block, 0)));
  return rd_result(op, 0);
}
