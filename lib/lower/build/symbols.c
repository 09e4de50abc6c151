#include "lower/build/symbols.h"

#include <string.h>

#include "emit/text/names.h"

static bool load_dialects(rd_ir *ir, MlirOperation module) {
  static const char *const needed[] = {"affine", "bufferization", "llvm", "memref"};
  for (size_t i = 0; i < RD_COUNT(needed); i++)
    if (mlirDialectIsNull(mlirContextGetOrLoadDialect(ir->context, rd_ref(needed[i]))))
      return rd_op_error(ir, module, "redist-lower needs the %s dialect in the context's registry",
                         needed[i]);
  return true;
}

static void note_function(rd_target *target, const char *name, MlirOperation function) {
  rd_map_put_bytes(&target->declared, name, strlen(name), function.ptr);
}

bool rd_target_start(rd_ir *ir, MlirOperation module, rd_target *target) {
  if (!load_dialects(ir, module))
    return false;
  rd_map empty = {.arena = ir->arena};
  *target = (rd_target){.ir = ir,
                        .module = module,
                        .pointer = mlirTypeParseGet(ir->context, rd_ref("!llvm.ptr")),
                        .index = mlirIndexTypeGet(ir->context),
                        .i8 = mlirIntegerTypeGet(ir->context, 8),
                        .i32 = mlirIntegerTypeGet(ir->context, 32),
                        .i64 = mlirIntegerTypeGet(ir->context, 64),
                        .names = empty,
                        .declared = empty,
                        .strings = empty,
                        .callers = empty,
                        .settings = empty};
  rd_ops functions = rd_block_ops(ir, rd_body(module, 0));
  for (int i = 0; i < functions.count; i++) {
    const char *name = rd_string_of(ir, rd_attribute(functions.items[i], "sym_name"));
    rd_take_name(&target->names, name);
    note_function(target, name, functions.items[i]);
  }
  return true;
}

const char *rd_new_symbol(rd_target *target, const char *wanted) {
  return rd_take_name(&target->names, wanted);
}

rd_builder rd_at_top_level(rd_target *target, MlirLocation location) {
  return rd_at_end(target->ir, rd_body(target->module, 0), location);
}

MlirAttribute rd_symbol_attribute(rd_ir *ir, const char *name) {
  return mlirFlatSymbolRefAttrGet(ir->context, rd_ref(name));
}

MlirAttribute rd_parsed_attribute(rd_ir *ir, const char *text) {
  return mlirAttributeParseGet(ir->context, rd_ref(text));
}

static MlirAttribute type_attribute(rd_ir *ir, rd_types arguments, rd_types results) {
  return mlirTypeAttrGet(mlirFunctionTypeGet(ir->context, arguments.count, arguments.items,
                                             results.count, results.items));
}

static MlirOperation add_function(rd_target *target, MlirLocation location, const char *name,
                                  rd_types arguments, rd_types results) {
  rd_ir *ir = target->ir;
  rd_builder top = rd_at_top_level(target, location);
  rd_attributes attributes =
      RD_ATTRIBUTES({"sym_name", rd_string_attribute(ir, name)},
                    {"function_type", type_attribute(ir, arguments, results)});
  MlirOperation op =
      rd_build(&top, (rd_op_spec){"func.func", .attributes = attributes, .region_count = 1});
  note_function(target, name, op);
  return op;
}

void rd_set_function_type(rd_ir *ir, MlirOperation function, rd_types arguments, rd_types results) {
  rd_set_attribute(function, "function_type", type_attribute(ir, arguments, results));
}

static MlirOperation function_named(const rd_target *target, const char *name) {
  return (MlirOperation){rd_map_get_bytes(&target->declared, name, strlen(name))};
}

bool rd_declare_function(rd_target *target, const char *name, rd_types arguments,
                         rd_types results) {
  rd_ir *ir = target->ir;
  MlirOperation known = function_named(target, name);
  if (!mlirOperationIsNull(known))
    return mlirAttributeEqual(rd_attribute(known, "function_type"),
                              type_attribute(ir, arguments, results));
  rd_take_name(&target->names, name);
  rd_set_attribute(
      add_function(target, mlirLocationUnknownGet(ir->context), name, arguments, results),
      "sym_visibility", rd_string_attribute(ir, "private"));
  return true;
}

MlirOperation rd_adopt_declaration(rd_target *target, MlirOperation declaration) {
  const char *name = rd_string_of(target->ir, rd_attribute(declaration, "sym_name"));
  if (mlirOperationIsNull(function_named(target, name))) {
    mlirBlockAppendOwnedOperation(rd_body(target->module, 0), declaration);
    rd_take_name(&target->names, name);
    note_function(target, name, declaration);
  } else {
    mlirOperationDestroy(declaration);
  }
  return function_named(target, name);
}

/* MLIR's `private` alone would leave a global symbol in the object file. */
void rd_make_internal(rd_ir *ir, MlirOperation function) {
  rd_set_attribute(function, "sym_visibility", rd_string_attribute(ir, "private"));
  rd_set_attribute(function, "llvm.linkage", rd_parsed_attribute(ir, "#llvm.linkage<internal>"));
}

rd_definition rd_define_function(rd_target *target, MlirLocation location, const char *name,
                                 rd_linkage linkage, rd_types arguments) {
  rd_ir *ir = target->ir;
  name = linkage == RD_INTERNAL ? rd_new_symbol(target, name) : name;
  MlirOperation op = add_function(target, location, name, arguments, (rd_types){0});
  if (linkage == RD_INTERNAL)
    rd_make_internal(ir, op);
  MlirBlock block = rd_add_block(op, 0, arguments);
  return (rd_definition){name, op, rd_at_end(ir, block, location), rd_arguments(ir, block)};
}

void rd_end_function(rd_target *target, rd_definition *function, rd_values results) {
  rd_ir *ir = target->ir;
  rd_build(&function->body, (rd_op_spec){"func.return", .operands = results});
  rd_set_function_type(ir, function->op, rd_types_of(ir, function->arguments),
                       rd_types_of(ir, results));
}

rd_values rd_build_function_call(rd_target *target, rd_builder *builder, const char *name,
                                 rd_types results, rd_values operands) {
  rd_ir *ir = target->ir;
  if (mlirOperationIsNull(function_named(target, name)))
    rd_declare_function(target, name, rd_types_of(ir, operands), results);
  rd_op_spec call = {"func.call", operands, results,
                     RD_ATTRIBUTES({"callee", rd_symbol_attribute(ir, name)}), 0};
  return rd_results(ir, rd_build(builder, call));
}

MlirValue rd_build_call_for(rd_target *target, rd_builder *builder, const char *name,
                            MlirType result, rd_values operands) {
  return rd_build_function_call(target, builder, name, RD_TYPES(result), operands).items[0];
}

MlirValue rd_build_function_pointer(rd_target *target, rd_builder *builder, const char *name) {
  MlirOperation function = function_named(target, name);
  rd_op_spec constant = {"func.constant", .results = RD_TYPES(rd_function_type(function)),
                         .attributes =
                             RD_ATTRIBUTES({"value", rd_symbol_attribute(target->ir, name)})};
  return rd_build_value(builder, "builtin.unrealized_conversion_cast", target->pointer,
                        RD_VALUES(rd_result(rd_build(builder, constant), 0)));
}
