/* Constants from the IR as C. They are read as bytes, which keeps every bit of a NaN. */
#include "emit/text/literals.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "emit/text/types.h"

/* What one element takes in a dense attribute. */
static int64_t stored_bytes(const redist_element *element) {
  return element->kind == REDIST_COMPLEX ? 2 * stored_bytes(element->component)
                                         : (element->bits + 7) / 8;
}

static uint64_t bits_at(const redist_element *element, const unsigned char *bytes) {
  uint64_t bits = 0;
  for (int64_t i = stored_bytes(element) - 1; i >= 0; i--)
    bits = bits << 8 | bytes[i];
  return bits;
}

/* The shortest decimal that reads back as the same number. */
static const char *finite_literal(redist_arena *arena, double value, bool single) {
  char digits[40];
  for (int precision = single ? 6 : 15; precision <= 17; precision++) {
    snprintf(digits, sizeof digits, "%.*g", precision, value);
    if ((single ? strtof(digits, NULL) : strtod(digits, NULL)) == value)
      break;
  }
  char *comma = strchr(digits, ','); /* A host program may have set a locale. */
  if (comma)
    *comma = '.';
  return rd_format(arena, "%s%s%s", digits, strpbrk(digits, ".e") ? "" : ".0", single ? "f" : "");
}

static const char *float_literal(redist_arena *arena, uint64_t bits, bool single) {
  union {
    uint32_t bits;
    float value;
  } narrow = {(uint32_t)bits};
  union {
    uint64_t bits;
    double value;
  } wide = {bits};
  double value = single ? narrow.value : wide.value;
  if (isfinite(value))
    return finite_literal(arena, value, single);
  const char *sign = bits >> (single ? 31 : 63) ? "-" : "", *suffix = single ? "f" : "";
  if (isinf(value))
    return rd_format(arena, "%s__builtin_inf%s()", sign, suffix);
  uint64_t quiet = (uint64_t)1 << (single ? 22 : 51);
  return rd_format(arena, "%s__builtin_nan%s%s(\"0x%" PRIx64 "\")", sign, bits & quiet ? "" : "s",
                   suffix, bits & (quiet - 1));
}

static const char *bytes_initialiser(redist_arena *arena, const redist_element *element,
                                     const unsigned char *bytes) {
  rd_strings items = {0};
  for (int64_t i = 0; i < stored_bytes(element); i++)
    RD_PUSH(arena, &items, rd_format(arena, "%u", bytes[i]));
  return rd_format(arena, "{{%s}}", rd_join(arena, items, ", "));
}

/* An initialiser for the element's type in memory. */
static const char *initialiser(redist_arena *arena, const redist_element *element,
                               const unsigned char *bytes) {
  if (element->kind == REDIST_COMPLEX)
    return rd_format(
        arena, rd_is_computable(element) ? "__builtin_complex(%s, %s)" : "{%s, %s}",
        initialiser(arena, element->component, bytes),
        initialiser(arena, element->component, bytes + stored_bytes(element->component)));
  if (element->size > 8)
    return bytes_initialiser(arena, element, bytes);
  uint64_t bits = bits_at(element, bytes);
  if (element->kind == REDIST_FLOAT && !rd_is_half(element))
    return float_literal(arena, bits, element->bits == 32);
  if (element->kind == REDIST_BOOL)
    return bits & 1 ? "1" : "0";
  if (element->kind != REDIST_SIGNED || element->bits == 0)
    return rd_format(arena, "0x%" PRIx64, bits);
  int unused = 64 - (int)element->bits;
  return rd_integer_literal(arena, (int64_t)(bits << unused) >> unused);
}

bool rd_is_scalar_constant(MlirOperation op) {
  return (rd_op_is(op, "arith.constant") || rd_op_is(op, "complex.constant")) &&
         !rd_is_tensor(rd_result(op, 0));
}

static const unsigned char *bytes_of_scalar(MlirOperation op) {
  MlirAttribute value = rd_attribute(op, "value");
  MlirType tensor = rd_tensor_type((rd_integers){0}, mlirValueGetType(rd_result(op, 0)));
  return mlirDenseElementsAttrGetRawData(mlirDenseElementsAttrGet(tensor, 1, &value));
}

const char *rd_scalar_literal(rd_module *module, MlirOperation op) {
  const redist_element *element = rd_element_of(module, rd_result(op, 0));
  if (!element)
    return "0";
  const char *text = initialiser(module->arena, element, bytes_of_scalar(op));
  if (*text == '{')
    return rd_format(module->arena, "(%s)%s", rd_memory_type(module, element), text);
  if (rd_is_half(element))
    return rd_from_memory(module, element, text);
  return *text == '-' ? rd_format(module->arena, "(%s)", text) : text;
}

const char *rd_dense_element(redist_arena *arena, const redist_element *element,
                             MlirAttribute dense, int64_t index) {
  if (element->kind == REDIST_BOOL)
    return mlirDenseElementsAttrGetBoolValue(dense, index) ? "1" : "0";
  const unsigned char *bytes = mlirDenseElementsAttrGetRawData(dense);
  int64_t at = mlirDenseElementsAttrIsSplat(dense) ? 0 : index * stored_bytes(element);
  return initialiser(arena, element, bytes + at);
}
