#include "dialect/ports.h"

#include <string.h>

#include "ir/layouts.h"
#include "layout/compare.h"

static const redist_element *port_element(rd_ir *ir, MlirOperation function, MlirType type,
                                          MlirAttribute spelling) {
  const redist_element *element = rd_element_of_type(ir, function, type), *named = NULL;
  const char *name = rd_string_of(ir, spelling);
  if (!name || !element)
    return element;
  if (redist_element_parse(ir->arena, name, strlen(name), &named, NULL) == REDIST_OK &&
      named->size == element->size)
    return named;
  rd_op_error(ir, function, "redist.element %s is not a type of the size of %s",
              rd_attribute_text(ir, spelling), element->name);
  return element;
}

static rd_port_facts read_port(rd_ir *ir, MlirOperation function, rd_port side, int index,
                               const redist_layout *scalars) {
  MlirType type = side == RD_ARGUMENT
                      ? mlirFunctionTypeGetInput(rd_function_type(function), index)
                      : mlirFunctionTypeGetResult(rd_function_type(function), index);
  const char *name = rd_string_of(ir, rd_port_attribute(function, side, index, "redist.name"));
  return (rd_port_facts){
      type, name ? name : rd_format(ir->arena, side == RD_ARGUMENT ? "arg%d" : "result%d", index),
      mlirTypeIsARankedTensor(type) ? rd_layout_of_type(ir, function, type) : scalars,
      port_element(ir, function, type, rd_port_attribute(function, side, index, "redist.element")),
      rd_integer_of(rd_port_attribute(function, side, index, "redist.donated_to"), -1)};
}

rd_interface rd_read_interface(rd_ir *ir, MlirOperation function, rd_meshes meshes) {
  int arguments = (int)mlirFunctionTypeGetNumInputs(rd_function_type(function));
  int count = arguments + (int)mlirFunctionTypeGetNumResults(rd_function_type(function));
  const redist_layout *scalars =
      rd_layout_replicated(ir->arena, rd_mesh_of_scalars(ir->arena, meshes), 0, NULL);
  rd_port_facts *ports = RD_NEW(ir->arena, rd_port_facts, count);
  for (int i = 0; i < count; i++)
    ports[i] = i < arguments ? read_port(ir, function, RD_ARGUMENT, i, scalars)
                             : read_port(ir, function, RD_RESULT, i - arguments, scalars);
  return (rd_interface){ports, count, arguments, scalars};
}

const char *rd_size_operator(MlirAffineExpr formula) {
  return mlirAffineExprIsAAdd(formula)        ? "add"
         : mlirAffineExprIsAMul(formula)      ? "mul"
         : mlirAffineExprIsAMod(formula)      ? "mod"
         : mlirAffineExprIsAFloorDiv(formula) ? "floordiv"
                                              : "ceildiv";
}
