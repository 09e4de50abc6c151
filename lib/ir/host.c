#include "ir/host.h"

#include <string.h>

#include "ir/call.h"

MlirValue rd_build_text(rd_builder *builder, const char *bytes, size_t length) {
  MlirType type =
      rd_tensor_type(RD_INTEGERS((int64_t)length), mlirIntegerTypeGet(builder->ir->context, 8));
  return rd_build_constant(builder, mlirDenseElementsAttrRawBufferGet(type, length, bytes));
}

bool rd_may_fail(rd_ir *ir, MlirOperation function) {
  rd_ops ops = rd_nested_ops(ir, function);
  for (int i = 0; i < ops.count; i++) {
    const char *header =
        rd_op_is(ops.items[i], "redist.call") ? rd_call_read(ir, ops.items[i]).header : NULL;
    if (header && strcmp(header, RD_HOST_HEADER) == 0)
      return true;
  }
  return false;
}
