/* redist.call as plain data. */
#include "ir/call.h"

#include <string.h>

static MlirAttribute optional_string(rd_ir *ir, const char *text) {
  return text ? rd_string_attribute(ir, text) : mlirAttributeGetNull();
}

static MlirAttribute flag(rd_ir *ir, bool set) {
  return set ? mlirUnitAttrGet(ir->context) : mlirAttributeGetNull();
}

MlirOperation rd_build_call(rd_builder *builder, rd_call call) {
  rd_ir *ir = builder->ir;
  MlirAttribute none = mlirAttributeGetNull();
  rd_attributes attributes = RD_ATTRIBUTES(
      {"callee", rd_string_attribute(ir, call.callee)}, {"rule", optional_string(ir, call.rule)},
      {"effects", flag(ir, call.effects)}, {"once", flag(ir, call.once)},
      {"header", optional_string(ir, call.header)}, {"library", optional_string(ir, call.library)},
      {"constants", call.constants.count ? rd_integers_attribute(ir, call.constants) : none},
      {"signature", mlirTypeIsNull(call.signature) ? none : mlirTypeAttrGet(call.signature)},
      {"original", optional_string(ir, call.original)},
      {"settings", optional_string(ir, call.settings)});
  return rd_build(builder, (rd_op_spec){"redist.call", call.operands, call.results, attributes, 0});
}

rd_call rd_call_read(rd_ir *ir, MlirOperation op) {
  MlirAttribute signature = rd_attribute(op, "signature");
  bool has_signature = !mlirAttributeIsNull(signature) && mlirAttributeIsAType(signature);
  return (rd_call){.callee = rd_string_of(ir, rd_attribute(op, "callee")),
                   .rule = rd_string_of(ir, rd_attribute(op, "rule")),
                   .operands = rd_operands(ir, op),
                   .results = rd_types_of(ir, rd_results(ir, op)),
                   .effects = !mlirAttributeIsNull(rd_attribute(op, "effects")),
                   .once = !mlirAttributeIsNull(rd_attribute(op, "once")),
                   .header = rd_string_of(ir, rd_attribute(op, "header")),
                   .library = rd_string_of(ir, rd_attribute(op, "library")),
                   .constants = rd_integers_of(ir, rd_attribute(op, "constants")),
                   .signature = has_signature ? mlirTypeAttrGetValue(signature) : (MlirType){NULL},
                   .original = rd_string_of(ir, rd_attribute(op, "original")),
                   .settings = rd_string_of(ir, rd_attribute(op, "settings"))};
}

rd_values rd_call_tensors(rd_ir *ir, MlirOperation op) {
  rd_values tensors = {0};
  for (int i = 0; i < mlirOperationGetNumOperands(op); i++)
    if (rd_is_tensor(rd_operand(op, i)))
      RD_PUSH(ir->arena, &tensors, rd_operand(op, i));
  for (int i = 0; i < mlirOperationGetNumResults(op); i++)
    RD_PUSH(ir->arena, &tensors, rd_result(op, i));
  return tensors;
}

bool rd_check_call_settings(rd_ir *ir, MlirOperation op, const char *name, rd_map *seen) {
  const char *own = rd_call_read(ir, op).settings, *key = rd_format(ir->arena, "%s{}", name);
  own = own ? own : "";
  const char *known = rd_map_get_bytes(seen, key, strlen(key));
  if (!known)
    rd_map_put_bytes(seen, key, strlen(key), own);
  return !known || strcmp(known, own) == 0 ||
         rd_op_error(
             ir, op,
             "the C function %s cannot tell this op, with {%.200s}, from one with {%.200s}; "
             "give one a redist.callee",
             name, own, known);
}
