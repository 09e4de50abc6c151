/* The C API can clone only whole ops. */
#include "ir/bodies.h"

rd_values rd_build_copy_of_body(rd_builder *builder, MlirOperation op, rd_values arguments) {
  MlirOperation copy = mlirOperationClone(op);
  MlirBlock body = rd_body(copy, 0);
  for (int a = 0; a < arguments.count; a++)
    mlirValueReplaceAllUsesOfWith(mlirBlockGetArgument(body, a), arguments.items[a]);
  rd_values yielded = rd_take_ops(builder, body);
  mlirOperationDestroy(copy);
  return yielded;
}
