/* Keeps a function's type and its ports' attributes in step with its body. */
#include "ir/signature.h"

void rd_update_function_type(rd_ir *ir, MlirOperation function) {
  MlirBlock body = rd_body(function, 0);
  rd_types inputs = rd_types_of(ir, rd_arguments(ir, body));
  rd_types results = rd_types_of(ir, rd_operands(ir, mlirBlockGetTerminator(body)));
  rd_set_attribute(function, "function_type",
                   mlirTypeAttrGet(mlirFunctionTypeGet(ir->context, inputs.count, inputs.items,
                                                       results.count, results.items)));
}

void rd_repeat_port_attributes(rd_ir *ir, MlirOperation function, rd_port port, int index,
                               int count) {
  const char *name = port == RD_ARGUMENT ? "arg_attrs" : "res_attrs";
  MlirAttribute list = rd_attribute(function, name);
  if (mlirAttributeIsNull(list))
    return;
  RD_VECTOR(MlirAttribute) changed = {0};
  for (int i = 0; i < mlirArrayAttrGetNumElements(list); i++)
    for (int copy = 0; copy < (i == index ? count : 1); copy++)
      RD_PUSH(ir->arena, &changed, mlirArrayAttrGetElement(list, i));
  rd_set_attribute(function, name, mlirArrayAttrGet(ir->context, changed.count, changed.items));
}
