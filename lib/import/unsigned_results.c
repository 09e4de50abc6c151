/* An integer that does not fill its bytes, such as i4, is stored with its sign extended. A result
 * that the header declares as unsigned must have zeros there instead. */
#include <string.h>

#include "import/stages.h"
#include "ir/layouts.h"
#include "ir/signature.h"

static MlirValue zero_extended(rd_builder *builder, MlirValue value) {
  rd_ir *ir = builder->ir;
  MlirType type = mlirValueGetType(value), integer = rd_element_type(type);
  if (!mlirTypeIsAInteger(integer) || !mlirIntegerTypeIsSignless(integer))
    return value;
  const redist_element *element = rd_element_of_type(ir, builder->before, integer);
  if (!element || element->kind != REDIST_SIGNED || element->bits == 8 * element->size)
    return value;
  MlirType wide = mlirIntegerTypeGet(ir->context, (unsigned)(8 * element->size));
  return rd_build_value(builder, "arith.extui",
                        rd_is_tensor(value) ? rd_tensor_type(rd_shape(ir, type), wide) : wide,
                        RD_VALUES(value));
}

static void extend_results(rd_ir *ir, MlirOperation function) {
  MlirOperation end = mlirBlockGetTerminator(rd_body(function, 0));
  rd_builder builder = rd_before(ir, end);
  for (int i = 0; i < mlirOperationGetNumOperands(end); i++) {
    const char *name =
        rd_string_of(ir, rd_port_attribute(function, RD_RESULT, i, "redist.element"));
    if (name && strncmp(name, "ui", 2) == 0)
      mlirOperationSetOperand(end, i, zero_extended(&builder, rd_operand(end, i)));
  }
  rd_update_function_type(ir, function);
}

bool rd_extend_unsigned_results(rd_ir *ir, MlirOperation module) {
  rd_ops functions = rd_functions(ir, module);
  for (int f = 0; f < functions.count; f++)
    if (!mlirBlockIsNull(rd_body(functions.items[f], 0)))
      extend_results(ir, functions.items[f]);
  return true;
}
