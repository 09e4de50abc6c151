/* Reading and setting attributes, on ops and on a function's arguments and results. */
#include "ir/ir.h"

MlirAttribute rd_attribute(MlirOperation op, const char *name) {
  return mlirOperationGetAttributeByName(op, rd_ref(name));
}

bool rd_has_attribute(MlirOperation op, const char *name) {
  return !mlirAttributeIsNull(rd_attribute(op, name));
}

void rd_set_attribute(MlirOperation op, const char *name, MlirAttribute value) {
  if (mlirAttributeIsNull(value))
    mlirOperationRemoveAttributeByName(op, rd_ref(name));
  else
    mlirOperationSetAttributeByName(op, rd_ref(name), value);
}

static bool is_narrow_integer(MlirAttribute attribute) {
  if (mlirAttributeIsNull(attribute) || !mlirAttributeIsAInteger(attribute))
    return false;
  MlirType type = mlirAttributeGetType(attribute);
  return mlirTypeIsAIndex(type) || mlirIntegerTypeGetWidth(type) <= 64;
}

int64_t rd_integer_of(MlirAttribute attribute, int64_t otherwise) {
  if (!is_narrow_integer(attribute))
    return otherwise;
  if (mlirAttributeIsABool(attribute))
    return mlirBoolAttrGetValue(attribute);
  MlirType type = mlirAttributeGetType(attribute);
  if (mlirTypeIsAIndex(type) || mlirIntegerTypeIsSignless(type))
    return mlirIntegerAttrGetValueInt(attribute);
  return mlirIntegerTypeIsSigned(type) ? mlirIntegerAttrGetValueSInt(attribute)
                                       : (int64_t)mlirIntegerAttrGetValueUInt(attribute);
}

const char *rd_string_of(rd_ir *ir, MlirAttribute attribute) {
  if (mlirAttributeIsNull(attribute) ||
      !(mlirAttributeIsAString(attribute) || mlirAttributeIsAFlatSymbolRef(attribute)))
    return NULL;
  MlirStringRef text = mlirAttributeIsAString(attribute) ? mlirStringAttrGetValue(attribute)
                                                         : mlirFlatSymbolRefAttrGetValue(attribute);
  return rd_string(ir->arena, text.data, text.length);
}

enum { MAX_LISTED_INTEGERS = 1 << 24 };

static int64_t dense_element_count(MlirAttribute attribute) {
  /* A splat can stand for any number of elements. */
  int64_t count = mlirElementsAttrGetNumElements(attribute);
  return count <= MAX_LISTED_INTEGERS ? count : 0;
}

static rd_integers dense_integers(rd_ir *ir, MlirAttribute attribute) {
  MlirType type = mlirShapedTypeGetElementType(mlirAttributeGetType(attribute));
  unsigned width = mlirTypeIsAIndex(type) ? 64 : mlirIntegerTypeGetWidth(type);
  const void *data = mlirDenseElementsAttrGetRawData(attribute);
  int64_t step = !mlirDenseElementsAttrIsSplat(attribute);
  rd_integers list = {0};
  for (int64_t i = 0, count = dense_element_count(attribute); i < count; i++) {
    if (width == 64)
      RD_PUSH(ir->arena, &list, ((const int64_t *)data)[i * step]);
    else if (width == 32)
      RD_PUSH(ir->arena, &list, ((const int32_t *)data)[i * step]);
    else if (width == 16)
      RD_PUSH(ir->arena, &list, ((const int16_t *)data)[i * step]);
    else if (width == 8)
      RD_PUSH(ir->arena, &list, (int64_t)((const int8_t *)data)[i * step]);
    else if (width == 1)
      RD_PUSH(ir->arena, &list, mlirDenseElementsAttrGetBoolValue(attribute, i));
  }
  return list;
}

static rd_integers dense_array_integers(rd_ir *ir, MlirAttribute attribute) {
  rd_integers list = {0};
  for (intptr_t i = 0, count = mlirDenseArrayGetNumElements(attribute); i < count; i++) {
    if (mlirAttributeIsADenseI64Array(attribute))
      RD_PUSH(ir->arena, &list, mlirDenseI64ArrayGetElement(attribute, i));
    else if (mlirAttributeIsADenseI32Array(attribute))
      RD_PUSH(ir->arena, &list, mlirDenseI32ArrayGetElement(attribute, i));
    else if (mlirAttributeIsADenseI16Array(attribute))
      RD_PUSH(ir->arena, &list, mlirDenseI16ArrayGetElement(attribute, i));
    else
      RD_PUSH(ir->arena, &list, mlirDenseBoolArrayGetElement(attribute, i));
  }
  return list;
}

rd_integers rd_integers_of(rd_ir *ir, MlirAttribute attribute) {
  rd_integers list = {0};
  if (mlirAttributeIsNull(attribute))
    return list;
  if (mlirAttributeIsADenseI64Array(attribute) || mlirAttributeIsADenseI32Array(attribute) ||
      mlirAttributeIsADenseI16Array(attribute) || mlirAttributeIsADenseBoolArray(attribute))
    return dense_array_integers(ir, attribute);
  if (mlirAttributeIsADenseIntElements(attribute))
    return dense_integers(ir, attribute);
  if (!mlirAttributeIsAArray(attribute))
    return list;
  for (intptr_t i = 0; i < mlirArrayAttrGetNumElements(attribute); i++) {
    MlirAttribute item = mlirArrayAttrGetElement(attribute, i);
    if (!is_narrow_integer(item))
      return (rd_integers){0};
    RD_PUSH(ir->arena, &list, rd_integer_of(item, 0));
  }
  return list;
}

bool rd_constant_integer(MlirValue value, int64_t *integer) {
  MlirOperation producer = rd_producer(value);
  if (!rd_op_is(producer, "arith.constant") || !is_narrow_integer(rd_attribute(producer, "value")))
    return false;
  *integer = rd_integer_of(rd_attribute(producer, "value"), 0);
  return true;
}

bool rd_function_is_public(MlirOperation function) {
  MlirAttribute visibility = rd_attribute(function, "sym_visibility");
  return mlirAttributeIsNull(visibility) || rd_ref_is(mlirStringAttrGetValue(visibility), "public");
}

MlirType rd_function_type(MlirOperation function) {
  return mlirTypeAttrGetValue(rd_attribute(function, "function_type"));
}

static const char *port_list_name(rd_port port) {
  return port == RD_ARGUMENT ? "arg_attrs" : "res_attrs";
}

static MlirAttribute port_dictionary(MlirOperation function, rd_port port, int index) {
  MlirAttribute list = rd_attribute(function, port_list_name(port));
  if (mlirAttributeIsNull(list) || index >= mlirArrayAttrGetNumElements(list))
    return mlirDictionaryAttrGet(mlirOperationGetContext(function), 0, NULL);
  return mlirArrayAttrGetElement(list, index);
}

MlirAttribute rd_port_attribute(MlirOperation function, rd_port port, int index, const char *name) {
  return mlirDictionaryAttrGetElementByName(port_dictionary(function, port, index), rd_ref(name));
}

static MlirAttribute with_entry(rd_ir *ir, MlirAttribute dictionary, const char *name,
                                MlirAttribute value) {
  RD_VECTOR(MlirNamedAttribute) entries = {0};
  for (intptr_t i = 0; i < mlirDictionaryAttrGetNumElements(dictionary); i++) {
    MlirNamedAttribute entry = mlirDictionaryAttrGetElement(dictionary, i);
    if (!rd_ref_is(mlirIdentifierStr(entry.name), name))
      RD_PUSH(ir->arena, &entries, entry);
  }
  if (!mlirAttributeIsNull(value))
    RD_PUSH(ir->arena, &entries, {mlirIdentifierGet(ir->context, rd_ref(name)), value});
  return mlirDictionaryAttrGet(ir->context, entries.count, entries.items);
}

void rd_set_port_attribute(rd_ir *ir, MlirOperation function, rd_port port, int index,
                           const char *name, MlirAttribute value) {
  MlirAttribute current = port_dictionary(function, port, index);
  MlirAttribute changed = with_entry(ir, current, name, value);
  if (mlirAttributeEqual(current, changed))
    return;
  MlirType type = rd_function_type(function);
  intptr_t count = port == RD_ARGUMENT ? mlirFunctionTypeGetNumInputs(type)
                                       : mlirFunctionTypeGetNumResults(type);
  rd_mark mark = rd_arena_mark(ir->arena);
  MlirAttribute *dictionaries = RD_NEW(ir->arena, MlirAttribute, count);
  bool any = false;
  for (int i = 0; i < count; i++) {
    dictionaries[i] = i == index ? changed : port_dictionary(function, port, i);
    any = any || mlirDictionaryAttrGetNumElements(dictionaries[i]) > 0;
  }
  rd_set_attribute(function, port_list_name(port),
                   any ? mlirArrayAttrGet(ir->context, count, dictionaries)
                       : mlirAttributeGetNull());
  rd_arena_release(ir->arena, mark);
}
