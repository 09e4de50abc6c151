/* A scalar can only come from a tensor that every rank holds. As a lookup, one cell of a split
 * tensor is fetched without the rest:
 *
 *   s = x[i]    ->    cell = generic { yield x[i] };  s = cell[]
 */
#include "transforms/rewrite/cells.h"

#include "ir/generic.h"

static void fetch_one_cell(rd_ir *ir, MlirOperation extract) {
  rd_builder builder = rd_before(ir, extract);
  MlirType cell = rd_tensor_type((rd_integers){0}, mlirValueGetType(rd_result(extract, 0)));
  rd_access output = {.value = rd_build_value(&builder, "tensor.empty", cell, (rd_values){0})};
  MlirOperation lookup =
      rd_build_generic(&builder, &(rd_generic){.output_count = 1, .accesses = &output});
  rd_builder inside = rd_at_end(ir, rd_body(lookup, 0), builder.location);
  MlirOperation copy = mlirOperationClone(extract);
  rd_insert(&inside, copy);
  rd_build_yield(&inside, RD_VALUES(rd_result(copy, 0)));
  rd_replace(extract, RD_VALUES(rd_build_value(&builder, "tensor.extract", rd_element_type(cell),
                                               RD_VALUES(rd_result(lookup, 0)))));
}

void rd_fetch_cells(rd_ir *ir, MlirOperation function) {
  rd_ops ops = rd_nested_ops(ir, function);
  for (int i = 0; i < ops.count; i++)
    if (rd_op_is(ops.items[i], "tensor.extract") && mlirOperationGetNumOperands(ops.items[i]) > 1 &&
        !rd_is_in_generic(ops.items[i]))
      fetch_one_cell(ir, ops.items[i]);
}
