/* A token orders the ops that have effects. Those keep their order here anyway, so they drop their
 * tokens, and any token that is still passed around becomes a tensor<i1> that nothing reads. */
#include "import/stablehlo/walk/ports.h"

#include "ir/build.h"
#include "ir/signature.h"

static bool is_token(MlirType type) {
  return mlirTypeIsAOpaque(type) &&
         rd_ref_is(mlirOpaqueTypeGetDialectNamespace(type), "stablehlo") &&
         rd_ref_is(mlirOpaqueTypeGetData(type), "token");
}

static MlirType without_tokens(rd_ir *ir, MlirType type) {
  if (is_token(type))
    return rd_tensor_type((rd_integers){0}, mlirIntegerTypeGet(ir->context, 1));
  if (!mlirTypeIsATuple(type))
    return type;
  rd_types members = {0};
  for (int i = 0; i < mlirTupleTypeGetNumTypes(type); i++)
    RD_PUSH(ir->arena, &members, without_tokens(ir, mlirTupleTypeGetType(type, i)));
  return mlirTupleTypeGet(ir->context, members.count, members.items);
}

static bool is_plain(MlirType type) {
  return !is_token(type) && !mlirTypeIsATuple(type);
}

/* Appends the values that stand for this one in C. */
static void flatten(rd_builder *at, MlirValue value, rd_values *flat) {
  MlirType type = mlirValueGetType(value);
  if (is_plain(type))
    RD_PUSH(at->ir->arena, flat, value);
  for (int i = 0; mlirTypeIsATuple(type) && i < mlirTupleTypeGetNumTypes(type); i++) {
    rd_op_spec member = {"stablehlo.get_tuple_element", RD_VALUES(value),
                         RD_TYPES(mlirTupleTypeGetType(type, i)),
                         RD_ATTRIBUTES({"index", rd_i64_attribute(at->ir, i)}), 0};
    flatten(at, rd_result(rd_build(at, member), 0), flat);
  }
}

/* Makes a value of the type from new arguments, which go in at *place. */
static MlirValue assemble(rd_builder *at, MlirType type, int *place) {
  if (is_plain(type))
    return mlirBlockInsertArgument(at->block, (*place)++, type, at->location);
  rd_values members = {0};
  for (int i = 0; mlirTypeIsATuple(type) && i < mlirTupleTypeGetNumTypes(type); i++)
    RD_PUSH(at->ir->arena, &members, assemble(at, mlirTupleTypeGetType(type, i), place));
  return rd_build_value(at, is_token(type) ? "stablehlo.create_token" : "stablehlo.tuple", type,
                        members);
}

static void flatten_arguments(rd_ir *ir, MlirOperation function) {
  MlirBlock body = rd_body(function, 0);
  rd_builder at = rd_before(ir, mlirBlockGetFirstOperation(body));
  for (int i = (int)mlirBlockGetNumArguments(body) - 1; i >= 0; i--) {
    MlirValue argument = mlirBlockGetArgument(body, i);
    if (is_plain(mlirValueGetType(argument)))
      continue;
    int end = i + 1;
    mlirValueReplaceAllUsesOfWith(argument, assemble(&at, mlirValueGetType(argument), &end));
    mlirBlockEraseArgument(body, (unsigned)i);
    rd_repeat_port_attributes(ir, function, RD_ARGUMENT, i, end - i - 1);
  }
}

/* An argument that is donated names its result by number. */
static void renumber_results(rd_ir *ir, MlirOperation function, rd_integers places) {
  for (int i = 0; i < mlirBlockGetNumArguments(rd_body(function, 0)); i++) {
    int64_t result =
        rd_integer_of(rd_port_attribute(function, RD_ARGUMENT, i, "tf.aliasing_output"), -1);
    if (result >= 0 && result < places.count && places.items[result] != result)
      rd_set_port_attribute(ir, function, RD_ARGUMENT, i, "tf.aliasing_output",
                            rd_i64_attribute(ir, places.items[result]));
  }
}

static void flatten_ports(rd_ir *ir, MlirOperation function, MlirOperation end) {
  flatten_arguments(ir, function);
  rd_builder at = rd_before(ir, end);
  rd_values flat = {0};
  rd_integers places = {0};
  for (int i = 0; i < mlirOperationGetNumOperands(end); i++) {
    int place = flat.count;
    RD_PUSH(ir->arena, &places, place);
    flatten(&at, rd_operand(end, i), &flat);
    if (flat.count != place + 1)
      rd_repeat_port_attributes(ir, function, RD_RESULT, place, flat.count - place);
  }
  mlirOperationSetOperands(end, flat.count, flat.items);
  rd_update_function_type(ir, function);
  renumber_results(ir, function, places);
}

static bool is_a_token(MlirValue value) {
  return is_token(mlirValueGetType(value));
}

static rd_values other_than_tokens(rd_ir *ir, rd_values values) {
  rd_values others = {0};
  for (int i = 0; i < values.count; i++)
    if (!is_a_token(values.items[i]))
      RD_PUSH(ir->arena, &others, values.items[i]);
  return others;
}

static void drop_tokens_of_call(rd_ir *ir, MlirOperation call) {
  rd_values results = rd_results(ir, call);
  rd_op_spec spec = {.name = "stablehlo.custom_call",
                     .operands = other_than_tokens(ir, rd_operands(ir, call)),
                     .results = rd_types_of(ir, other_than_tokens(ir, results))};
  rd_builder at = rd_before(ir, call);
  MlirOperation plain = rd_build(&at, spec);
  static const char *const kept[] = {"call_target_name", "backend_config", "operand_layouts",
                                     "result_layouts"};
  for (size_t i = 0; i < RD_COUNT(kept); i++)
    rd_set_attribute(plain, kept[i], rd_attribute(call, kept[i]));
  for (intptr_t i = 0; i < mlirOperationGetNumDiscardableAttributes(call); i++) {
    MlirNamedAttribute named = mlirOperationGetDiscardableAttribute(call, i);
    mlirOperationSetAttributeByName(plain, mlirIdentifierStr(named.name), named.attribute);
  }
  rd_set_attribute(plain, "has_side_effect", mlirBoolAttrGet(ir->context, true));
  for (int i = 0, next = 0; i < results.count; i++)
    results.items[i] = is_a_token(results.items[i])
                           ? rd_build_value(&at, "stablehlo.create_token",
                                            mlirValueGetType(results.items[i]), (rd_values){0})
                           : rd_result(plain, next++);
  rd_replace(call, results);
}

static void retype(rd_ir *ir, rd_values values) {
  for (int i = 0; i < values.count; i++)
    mlirValueSetType(values.items[i], without_tokens(ir, mlirValueGetType(values.items[i])));
}

void rd_hlo_remove_tokens_and_tuple_ports(rd_ir *ir, MlirOperation module) {
  rd_ops ops = rd_nested_ops(ir, module);
  for (int i = 0; i < ops.count; i++) {
    MlirOperation op = ops.items[i], parent = mlirOperationGetParentOperation(op);
    if (rd_op_is(op, "stablehlo.custom_call") && rd_op_touches(op, is_a_token))
      drop_tokens_of_call(ir, op);
    else if (rd_op_is(op, "func.return") && rd_function_is_public(parent) &&
             mlirBlockIsNull(mlirBlockGetNextInRegion(rd_body(parent, 0))))
      flatten_ports(ir, parent, op);
  }
  ops = rd_nested_ops(ir, module);
  for (int i = 0; i < ops.count; i++) {
    retype(ir, rd_results(ir, ops.items[i]));
    for (int r = 0; r < mlirOperationGetNumRegions(ops.items[i]); r++)
      if (!mlirBlockIsNull(rd_body(ops.items[i], r)))
        retype(ir, rd_arguments(ir, rd_body(ops.items[i], r)));
  }
}
