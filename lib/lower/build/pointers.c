#include "lower/build/pointers.h"

#include <string.h>

static MlirValue build_with(rd_builder *builder, const char *name, MlirType type,
                            rd_values operands, rd_attributes attributes) {
  return rd_result(rd_build(builder, (rd_op_spec){name, operands, RD_TYPES(type), attributes, 0}),
                   0);
}

static MlirValue build_number(rd_target *target, rd_builder *builder, int64_t number) {
  return build_with(builder, "llvm.mlir.constant", target->i64, (rd_values){0},
                    RD_ATTRIBUTES({"value", rd_i64_attribute(target->ir, number)}));
}

static MlirValue build_place(rd_target *target, rd_builder *builder, MlirValue words, int index) {
  return build_with(
      builder, "llvm.getelementptr", target->pointer, RD_VALUES(words),
      RD_ATTRIBUTES({"rawConstantIndices", rd_segments_attribute(target->ir, RD_INTEGERS(index))},
                    {"elem_type", mlirTypeAttrGet(target->i64)}));
}

static MlirValue build_word(rd_target *target, rd_builder *builder, MlirValue value) {
  if (!mlirTypeIsAIndex(mlirValueGetType(value)))
    return value;
  return rd_build_value(builder, "arith.index_cast", target->i64, RD_VALUES(value));
}

MlirValue rd_build_words(rd_target *target, rd_builder *builder, rd_values words) {
  MlirValue array = build_with(builder, "llvm.alloca", target->pointer,
                               RD_VALUES(build_number(target, builder, words.count)),
                               RD_ATTRIBUTES({"elem_type", mlirTypeAttrGet(target->i64)}));
  for (int i = 0; i < words.count; i++) {
    MlirValue word = build_word(target, builder, words.items[i]);
    MlirValue place = build_place(target, builder, array, i);
    rd_build(builder, (rd_op_spec){"llvm.store", .operands = RD_VALUES(word, place)});
  }
  return array;
}

MlirValue rd_build_pointer_at(rd_target *target, rd_builder *builder, MlirValue words, int index) {
  return rd_build_unary(builder, "llvm.load", build_place(target, builder, words, index));
}

MlirValue rd_build_data_pointer(rd_target *target, rd_builder *builder, MlirValue memref) {
  MlirValue address = rd_build_value(builder, "memref.extract_aligned_pointer_as_index",
                                     target->index, RD_VALUES(memref));
  return rd_build_value(builder, "llvm.inttoptr", target->pointer,
                        RD_VALUES(build_word(target, builder, address)));
}

static MlirValue build_insertion(rd_builder *builder, MlirValue aggregate, MlirValue member,
                                 rd_integers position) {
  return build_with(builder, "llvm.insertvalue", mlirValueGetType(aggregate),
                    RD_VALUES(aggregate, member),
                    RD_ATTRIBUTES({"position", rd_integers_attribute(builder->ir, position)}));
}

/* No op makes a memref of a pointer, so this fills in the struct that the memref will become. */
static MlirValue build_bytes(rd_target *target, rd_builder *builder, MlirValue pointer) {
  static const char fields[] = "!llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>";
  MlirValue value =
      rd_build_value(builder, "llvm.mlir.zero",
                     mlirTypeParseGet(target->ir->context, rd_ref(fields)), (rd_values){0});
  value = build_insertion(builder, value, pointer, RD_INTEGERS(0));
  value = build_insertion(builder, value, pointer, RD_INTEGERS(1));
  value =
      build_insertion(builder, value, build_number(target, builder, INT64_MAX), RD_INTEGERS(3, 0));
  value = build_insertion(builder, value, build_number(target, builder, 1), RD_INTEGERS(4, 0));
  MlirType bytes = mlirMemRefTypeContiguousGet(
      target->i8, 1, (int64_t[]){mlirShapedTypeGetDynamicSize()}, mlirAttributeGetNull());
  return rd_build_value(builder, "builtin.unrealized_conversion_cast", bytes, RD_VALUES(value));
}

MlirValue rd_build_view(rd_target *target, rd_builder *builder, MlirType type, MlirValue pointer,
                        MlirValue offset, rd_values extents) {
  rd_values operands = RD_VALUES(build_bytes(target, builder, pointer), offset);
  for (int i = 0; i < extents.count; i++)
    RD_PUSH(target->ir->arena, &operands, extents.items[i]);
  return rd_build_value(builder, "memref.view", type, operands);
}

static MlirOperation define_global(rd_target *target, const char *name, MlirType type,
                                   MlirAttribute value) {
  rd_ir *ir = target->ir;
  rd_builder top = rd_at_top_level(target, mlirLocationUnknownGet(ir->context));
  rd_attributes attributes = RD_ATTRIBUTES(
      {"sym_name", rd_string_attribute(ir, name)}, {"global_type", mlirTypeAttrGet(type)},
      {"linkage", rd_parsed_attribute(ir, "#llvm.linkage<private>")},
      {"constant", mlirUnitAttrGet(ir->context)}, {"value", value});
  return rd_build(&top,
                  (rd_op_spec){"llvm.mlir.global", .attributes = attributes, .region_count = 1});
}

const char *rd_define_string(rd_target *target, const char *text) {
  rd_ir *ir = target->ir;
  size_t bytes = strlen(text) + 1;
  const char *name = rd_map_get_bytes(&target->strings, text, bytes);
  if (name)
    return name;
  name = rd_new_symbol(target, "redist_text");
  rd_map_put_bytes(&target->strings, text, bytes, name);
  const char *type = rd_format(ir->arena, "!llvm.array<%zu x i8>", bytes);
  define_global(target, name, mlirTypeParseGet(ir->context, rd_ref(type)),
                mlirStringAttrGet(ir->context, mlirStringRefCreate(text, bytes)));
  return name;
}

static MlirType table_type(rd_ir *ir, const rd_table_row *rows, int row_count) {
  rd_text text = {.arena = ir->arena};
  rd_text_printf(&text, "!llvm.array<%d x struct<(", row_count);
  for (int i = 0; row_count > 0 && i < rows[0].count; i++)
    rd_text_printf(&text, "%s%s", i ? ", " : "", rows[0].items[i].global ? "ptr" : "i64");
  rd_text_put(&text, ")>>");
  return mlirTypeParseGet(ir->context, rd_ref(rd_text_string(&text)));
}

const char *rd_define_table(rd_target *target, const char *name, const rd_table_row *rows,
                            int row_count) {
  rd_ir *ir = target->ir;
  name = rd_new_symbol(target, name);
  MlirType type = table_type(ir, rows, row_count);
  MlirOperation global = define_global(target, name, type, mlirAttributeGetNull());
  rd_builder body =
      rd_at_end(ir, rd_add_block(global, 0, (rd_types){0}), mlirOperationGetLocation(global));
  MlirValue table = rd_build_value(&body, "llvm.mlir.zero", type, (rd_values){0});
  for (int row = 0; row < row_count; row++)
    for (int i = 0; i < rows[row].count; i++) {
      rd_word word = rows[row].items[i];
      MlirValue member = word.global ? rd_build_address(target, &body, word.global)
                                     : build_number(target, &body, word.number);
      table = build_insertion(&body, table, member, RD_INTEGERS(row, i));
    }
  rd_build(&body, (rd_op_spec){"llvm.return", .operands = RD_VALUES(table)});
  return name;
}

MlirValue rd_build_address(rd_target *target, rd_builder *builder, const char *global) {
  return build_with(builder, "llvm.mlir.addressof", target->pointer, (rd_values){0},
                    RD_ATTRIBUTES({"global_name", rd_symbol_attribute(target->ir, global)}));
}
