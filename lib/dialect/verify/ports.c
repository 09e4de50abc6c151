/* Checks the names of a function's arguments and results, and its donations. */
#include <string.h>

#include "dialect/verify/checks.h"

static bool check_names(rd_ir *ir, MlirOperation function, rd_port port, intptr_t count) {
  const char *kind = port == RD_ARGUMENT ? "argument" : "result";
  rd_map taken = {.arena = ir->arena};
  for (int i = 0; i < count; i++) {
    MlirAttribute attribute = rd_port_attribute(function, port, i, "redist.name");
    if (mlirAttributeIsNull(attribute))
      continue;
    const char *name = mlirAttributeIsAString(attribute) ? rd_string_of(ir, attribute) : "";
    if (!*name)
      return rd_op_error(ir, function, "%s %d: redist.name is a string that is not empty", kind, i);
    if (rd_map_get_bytes(&taken, name, strlen(name)))
      return rd_op_error(ir, function, "%s %d: another %s has the name %s", kind, i, kind,
                         rd_attribute_text(ir, attribute));
    rd_map_put_bytes(&taken, name, strlen(name), name);
  }
  return true;
}

static bool check_donations(rd_ir *ir, MlirOperation function, intptr_t arguments,
                            intptr_t results) {
  bool *taken = RD_NEW(ir->arena, bool, results);
  for (int i = 0; i < arguments; i++) {
    MlirAttribute attribute = rd_port_attribute(function, RD_ARGUMENT, i, "redist.donated_to");
    if (mlirAttributeIsNull(attribute))
      continue;
    int64_t heir = mlirAttributeIsABool(attribute) ? -1 : rd_integer_of(attribute, -1);
    if (heir < 0 || heir >= results || taken[heir])
      return rd_op_error(ir, function,
                         "argument %d: redist.donated_to is the number of a result that no other "
                         "argument is donated to",
                         i);
    taken[heir] = true;
  }
  return true;
}

bool rd_check_signature(rd_verifier *self, MlirOperation function) {
  MlirType type = rd_function_type(function);
  intptr_t arguments = mlirFunctionTypeGetNumInputs(type);
  intptr_t results = mlirFunctionTypeGetNumResults(type);
  return check_names(self->ir, function, RD_ARGUMENT, arguments) &&
         check_names(self->ir, function, RD_RESULT, results) &&
         check_donations(self->ir, function, arguments, results);
}
