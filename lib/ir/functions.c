#include "ir/functions.h"

#include <string.h>

#include "ir/signature.h"

static MlirBlock module_body_around(MlirOperation op) {
  while (!rd_op_is(op, "builtin.module"))
    op = mlirOperationGetParentOperation(op);
  return rd_body(op, 0);
}

MlirOperation rd_function_named(MlirOperation op, MlirAttribute symbol) {
  if (mlirAttributeIsNull(symbol) || !mlirAttributeIsAFlatSymbolRef(symbol))
    return (MlirOperation){NULL};
  MlirAttribute name =
      mlirStringAttrGet(mlirOperationGetContext(op), mlirFlatSymbolRefAttrGetValue(symbol));
  MlirOperation top = mlirBlockGetFirstOperation(module_body_around(op));
  while (!mlirOperationIsNull(top) && !mlirAttributeEqual(rd_attribute(top, "sym_name"), name))
    top = mlirOperationGetNextInBlock(top);
  return top;
}

static const char *unused_name(rd_ir *ir, MlirBlock module, const char *stem) {
  rd_ops tops = rd_block_ops(ir, module);
  rd_map taken = {.arena = ir->arena};
  for (int i = 0; i < tops.count; i++) {
    const char *name = rd_string_of(ir, rd_attribute(tops.items[i], "sym_name"));
    if (name)
      rd_map_put_bytes(&taken, name, strlen(name), name);
  }
  for (int number = 0;; number++) {
    const char *name = rd_format(ir->arena, "%s_%d", stem, number);
    if (!rd_map_get_bytes(&taken, name, strlen(name)))
      return name;
  }
}

rd_scalar_definition rd_begin_scalar_function(rd_ir *ir, MlirOperation op, const char *stem,
                                              rd_types arguments) {
  rd_builder top = rd_at_end(ir, module_body_around(op), mlirOperationGetLocation(op));
  MlirType type = mlirFunctionTypeGet(ir->context, arguments.count, arguments.items, 0, NULL);
  rd_attributes attributes =
      RD_ATTRIBUTES({"sym_name", rd_string_attribute(ir, unused_name(ir, top.block, stem))},
                    {"sym_visibility", rd_string_attribute(ir, "private")},
                    {"function_type", mlirTypeAttrGet(type)});
  MlirOperation function =
      rd_build(&top, (rd_op_spec){"func.func", .attributes = attributes, .region_count = 1});
  MlirBlock body = rd_add_block(function, 0, arguments);
  return (rd_scalar_definition){function, rd_at_end(ir, body, top.location),
                                rd_arguments(ir, body)};
}

MlirAttribute rd_end_scalar_function(rd_scalar_definition *function, MlirValue result) {
  rd_ir *ir = function->body.ir;
  rd_build(&function->body, (rd_op_spec){"func.return", .operands = RD_VALUES(result)});
  rd_update_function_type(ir, function->op);
  return mlirFlatSymbolRefAttrGet(ir->context,
                                  mlirStringAttrGetValue(rd_attribute(function->op, "sym_name")));
}
