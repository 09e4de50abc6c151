/* A type that NumPy lacks is stored as its bits: an unsigned integer, or else plain bytes. */
#include "runner/npy_type.h"

#include <float.h>
#include <stdio.h>
#include <string.h>

#define RT_NPY_NATIVE_ORDER (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? '>' : '<')

static bool rt_npy_has_float(const redist_element *element) {
  int64_t long_double_bits = LDBL_MANT_DIG == 64 ? 80 : LDBL_MANT_DIG == 113 ? 128 : 64;
  return element->kind == REDIST_FLOAT &&
         (element->bits <= 64 || element->bits == long_double_bits);
}

static char rt_npy_letter(const redist_element *element) {
  if (rt_npy_has_float(element))
    return 'f';
  if (element->kind == REDIST_COMPLEX)
    return rt_npy_has_float(element->component) && element->size >= 8 ? 'c' : 'V';
  if (element->size > 8 || (element->size & (element->size - 1)) != 0)
    return 'V';
  return element->kind == REDIST_BOOL ? 'b' : element->kind == REDIST_SIGNED ? 'i' : 'u';
}

static void rt_npy_print_padding(rt_npy_text *text, rt_npy_type record, int64_t bytes) {
  if (bytes > 0 && !record.packed)
    rt_npy_print(text, ",('','|V%lld')", (long long)bytes);
}

static void rt_npy_print_field(rt_npy_text *text, const redist_field *field, bool packed) {
  rt_npy_print(text, "('");
  for (const char *letter = field->name; *letter; letter++)
    rt_npy_print(text, *letter == '\'' || *letter == '\\' ? "\\%c" : "%c", *letter);
  rt_npy_print(text, "',");
  rt_npy_print_type(text, (rt_npy_type){field->element, packed});
  if (field->dim_count > 0) {
    rt_npy_print(text, ",");
    rt_npy_print_shape(text, field->dim_count, field->extents);
  }
  rt_npy_print(text, ")");
}

RT_API void rt_npy_print_type(rt_npy_text *text, rt_npy_type type) {
  const redist_element *element = type.element;
  if (element->kind != REDIST_RECORD) {
    char letter = rt_npy_letter(element);
    char order = element->size == 1 || letter == 'V' ? '|' : RT_NPY_NATIVE_ORDER;
    rt_npy_print(text, "'%c%c%lld'", order, letter, (long long)element->size);
    return;
  }
  rt_npy_print(text, "[");
  for (int f = 0; f < element->field_count; f++) {
    const redist_field *field = &element->fields[f];
    int64_t next = f + 1 < element->field_count ? field[1].offset : element->size;
    rt_npy_print(text, "%s", f ? "," : "");
    rt_npy_print_field(text, field, type.packed);
    rt_npy_print_padding(text, type, next - field->offset - field->count * field->element->size);
  }
  rt_npy_print(text, "]");
}

/* Whether `found` is the scalar type in some byte order. */
static bool rt_npy_is_scalar(const redist_element *element, const char *found) {
  if (element->kind == REDIST_RECORD || found[0] != '\'' || !found[1] || !strchr("<>|=", found[1]))
    return false;
  char size[24];
  snprintf(size, sizeof size, "%lld'", (long long)element->size);
  /* The package ml_dtypes saves its floats as plain bytes. */
  bool is_bits = element->kind == REDIST_BFLOAT || element->kind == REDIST_OPAQUE_FLOAT;
  return (found[2] == rt_npy_letter(element) || (is_bits && found[2] == 'V')) &&
         strcmp(found + 3, size) == 0;
}

static const char *rt_npy_endian(char order) {
  return order == '>' ? "big-endian" : "little-endian";
}

RT_API bool rt_npy_match_type(rt_npy_type *type, const char *found, rt_npy_text *why) {
  rt_npy_text padded = {0}, packed = {0};
  rt_npy_print_type(&padded, (rt_npy_type){type->element, false});
  rt_npy_print_type(&packed, (rt_npy_type){type->element, true});
  type->packed = strcmp(found, padded.data) != 0 && strcmp(found, packed.data) == 0;
  if (type->packed || strcmp(found, padded.data) == 0)
    return true;
  if (!rt_npy_is_scalar(type->element, found)) {
    rt_npy_print(why, "expected type %s (%s), found %s", packed.data, type->element->name, found);
    return false;
  }
  if (type->element->size == 1 || found[1] == RT_NPY_NATIVE_ORDER || strchr("|=", found[1]))
    return true;
  rt_npy_print(why, "expected %s byte order %s, found %s %s", rt_npy_endian(RT_NPY_NATIVE_ORDER),
               padded.data, rt_npy_endian(found[1]), found);
  return false;
}

RT_API int64_t rt_npy_type_size(rt_npy_type type) {
  if (!type.packed || type.element->kind != REDIST_RECORD)
    return type.element->size;
  int64_t size = 0;
  for (int f = 0; f < type.element->field_count; f++) {
    const redist_field *field = &type.element->fields[f];
    size += field->count * rt_npy_type_size((rt_npy_type){field->element, true});
  }
  return size;
}

static void rt_npy_unpack_record(rt_npy_type type, char *memory, const char *file) {
  int64_t packed_offset = 0;
  for (int f = 0; f < type.element->field_count; f++) {
    const redist_field *field = &type.element->fields[f];
    rt_npy_type inner = {field->element, type.packed};
    rt_npy_unpack(inner, memory + field->offset, field->element->size,
                  file + (type.packed ? packed_offset : field->offset), field->count);
    packed_offset += field->count * rt_npy_type_size(inner);
  }
}

RT_API void rt_npy_unpack(rt_npy_type type, char *memory, int64_t stride, const char *file,
                          int64_t count) {
  int64_t size = rt_npy_type_size(type);
  if (type.element->kind == REDIST_RECORD) {
    for (int64_t i = 0; i < count; i++)
      rt_npy_unpack_record(type, memory + i * stride, file + i * size);
  } else if (stride == size) {
    memcpy(memory, file, (size_t)(count * size));
  } else {
    for (int64_t i = 0; i < count; i++)
      memcpy(memory + i * stride, file + i * size, (size_t)size);
  }
}
