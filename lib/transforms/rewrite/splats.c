/* A fill needs no table, and can be made in any layout:
 *
 *   arith.constant dense<2.0> : tensor<8x8xf32>    ->    generic { yield 2.0 }
 */
#include "transforms/rewrite/splats.h"

#include "ir/rewrites.h"

void rd_fill_splats(rd_ir *ir, MlirOperation function) {
  rd_ops ops = rd_nested_ops(ir, function);
  for (int i = 0; i < ops.count; i++)
    if (rd_op_is(ops.items[i], "arith.constant"))
      rd_replace_splat(ir, ops.items[i]);
}
