/* A type that NumPy lacks is stored as its bits: an unsigned integer, or else plain bytes. */
#include "runner/npy_type.h"

#include <float.h>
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

/* What stands before a field's type, and what stands after it. */
static void rt_npy_open_field(rt_npy_text *text, const redist_element *record, int f) {
  rt_npy_print(text, "%s('", f ? "," : "[");
  for (const char *letter = record->fields[f].name; *letter; letter++)
    rt_npy_print(text, *letter == '\'' || *letter == '\\' ? "\\%c" : "%c", *letter);
  rt_npy_print(text, "',");
}

static void rt_npy_close_field(rt_npy_text *text, const redist_element *record, int f,
                               bool packed) {
  const redist_field *field = &record->fields[f];
  bool last = f + 1 == record->field_count;
  int64_t end = field->offset + field->count * field->element->size;
  int64_t padding = packed ? 0 : (last ? record->size : field[1].offset) - end;
  if (field->dim_count > 0) {
    rt_npy_print(text, ",");
    rt_npy_print_shape(text, field->dim_count, field->extents);
  }
  rt_npy_print(text, ")");
  if (padding > 0)
    rt_npy_print(text, ",('','|V%lld')", (long long)padding);
  rt_npy_print(text, "%s", last ? "]" : "");
}

/* The package ml_dtypes saves its numbers as plain bytes, but for float8_e5m2. */
static bool rt_npy_letter_fits(const redist_element *element, char letter) {
  bool is_bits = element->kind == REDIST_BFLOAT || element->kind == REDIST_OPAQUE_FLOAT ||
                 (element->kind != REDIST_BOOL && element->size == 1 && element->bits < 8);
  return letter == rt_npy_letter(element) || (letter == 'V' && is_bits) ||
         (letter == 'f' && strcmp(element->name, "f8E5M2") == 0);
}

/* While a type is printed: the file's own type, whose spelling of each scalar is taken if it fits.
 */
typedef struct {
  const char *found;
  size_t length;
  rt_npy_type *type;
  int scalar_count;
} rt_npy_model;

static void rt_npy_print_scalar(rt_npy_text *text, const redist_element *element,
                                rt_npy_model *model) {
  char letter = rt_npy_letter(element);
  char order = element->size == 1 || letter == 'V' ? '|' : RT_NPY_NATIVE_ORDER;
  const char *found = model && text->length + 3 < model->length ? model->found + text->length : "";
  if (*found && strchr("<>|=", found[1]) && rt_npy_letter_fits(element, found[2])) {
    order = found[1];
    letter = found[2];
    int scalar = model->scalar_count++;
    if (strchr("<>", order) && order != RT_NPY_NATIVE_ORDER)
      model->type->swapped[scalar / 8] |= (unsigned char)(1 << scalar % 8);
  }
  rt_npy_print(text, "'%c%c%lld'", order, letter, (long long)element->size);
}

static void rt_npy_print_like(rt_npy_text *text, const redist_element *element, bool packed,
                              rt_npy_model *model) {
  if (element->kind != REDIST_RECORD)
    rt_npy_print_scalar(text, element, model);
  for (int f = 0; f < element->field_count; f++) {
    rt_npy_open_field(text, element, f);
    rt_npy_print_like(text, element->fields[f].element, packed, model);
    rt_npy_close_field(text, element, f, packed);
  }
}

RT_API void rt_npy_print_type(rt_npy_text *text, const redist_element *element, bool packed) {
  rt_npy_print_like(text, element, packed, NULL);
}

RT_API bool rt_npy_match_type(rt_npy_type *type, const char *found, rt_npy_text *why) {
  for (int packed = 0; packed < 2; packed++) {
    rt_npy_text expected = {0};
    *type = (rt_npy_type){.element = type->element, .packed = packed};
    rt_npy_print_like(&expected, type->element, packed,
                      &(rt_npy_model){.found = found, .length = strlen(found), .type = type});
    if (strcmp(found, expected.data) == 0)
      return true;
  }
  rt_npy_print(why, "expected type ");
  rt_npy_print_type(why, type->element, true);
  rt_npy_print(why, " (%s), found %s", type->element->name, found);
  return false;
}

static int64_t rt_npy_stored_size(const redist_element *element, bool packed) {
  if (!packed || element->kind != REDIST_RECORD)
    return element->size;
  int64_t size = 0;
  for (int f = 0; f < element->field_count; f++)
    size += element->fields[f].count * rt_npy_stored_size(element->fields[f].element, true);
  return size;
}

RT_API int64_t rt_npy_type_size(const rt_npy_type *type) {
  return rt_npy_stored_size(type->element, type->packed);
}

static void rt_npy_reverse(char *bytes, int64_t count) {
  for (char *last = bytes + count - 1; bytes < last; bytes++, last--) {
    char kept = *bytes;
    *bytes = *last;
    *last = kept;
  }
}

static void rt_npy_unpack_scalars(const redist_element *element, bool swapped, char *memory,
                                  int64_t stride, const char *file, int64_t count) {
  int64_t size = element->size, word = element->kind == REDIST_COMPLEX ? size / 2 : size;
  if (stride == size)
    memcpy(memory, file, (size_t)(count * size));
  for (int64_t i = 0; stride != size && i < count; i++)
    memcpy(memory + i * stride, file + i * size, (size_t)size);
  for (int64_t i = 0; swapped && i < count; i++)
    for (int64_t at = 0; at < size; at += word)
      rt_npy_reverse(memory + i * stride + at, word);
  if (element->kind != REDIST_SIGNED || element->bits >= 8)
    return;
  /* ml_dtypes leaves the high bits of an int4 zero. */
  int sign = 1 << (element->bits - 1);
  for (int64_t i = 0; i < count; i++)
    memory[i * stride] = (char)(((memory[i * stride] & (2 * sign - 1)) ^ sign) - sign);
}

/* `scalar` is the number of the element's first scalar. Gives that of the next element. */
static int rt_npy_unpack_from(const rt_npy_type *type, const redist_element *element, int scalar,
                              char *memory, int64_t stride, const char *file, int64_t count) {
  if (element->kind != REDIST_RECORD) {
    rt_npy_unpack_scalars(element, type->swapped[scalar / 8] >> scalar % 8 & 1, memory, stride,
                          file, count);
    return scalar + 1;
  }
  int64_t size = rt_npy_stored_size(element, type->packed);
  int next = scalar;
  for (int64_t i = 0; i < count; i++) {
    int64_t packed_offset = 0;
    next = scalar;
    for (int f = 0; f < element->field_count; f++) {
      const redist_field *field = &element->fields[f];
      next = rt_npy_unpack_from(
          type, field->element, next, memory + i * stride + field->offset, field->element->size,
          file + i * size + (type->packed ? packed_offset : field->offset), field->count);
      packed_offset += field->count * rt_npy_stored_size(field->element, type->packed);
    }
  }
  return next;
}

RT_API void rt_npy_unpack(const rt_npy_type *type, char *memory, int64_t stride, const char *file,
                          int64_t count) {
  rt_npy_unpack_from(type, type->element, 0, memory, stride, file, count);
}
