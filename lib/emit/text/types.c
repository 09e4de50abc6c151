/* Elements in C: their types, their descriptions for the runtime, and their values. */
#include "emit/text/types.h"

#include <inttypes.h>
#include <string.h>

#include "emit/text/names.h"
#include "layout/print.h"

enum { WIDEST_INTEGER = 64 };

bool rd_is_half(const redist_element *element) {
  return element->kind == REDIST_BFLOAT || (element->kind == REDIST_FLOAT && element->bits == 16);
}

static bool is_c_float(const redist_element *element) {
  return element->kind == REDIST_FLOAT && (element->bits == 32 || element->bits == 64);
}

bool rd_is_computable(const redist_element *element) {
  switch (element->kind) {
  case REDIST_BOOL:
  case REDIST_SIGNED:
  case REDIST_UNSIGNED:
    return element->bits >= 1 && element->bits <= WIDEST_INTEGER;
  case REDIST_COMPLEX:
    return is_c_float(element->component);
  default:
    return is_c_float(element) || rd_is_half(element);
  }
}

/* NULL if C has no type for it. */
static const char *builtin_type(redist_arena *arena, const redist_element *element) {
  if (is_c_float(element))
    return element->bits == 32 ? "float" : "double";
  if (element->kind == REDIST_COMPLEX || element->kind == REDIST_RECORD || element->size > 8)
    return NULL;
  return rd_format(arena, "%sint%" PRId64 "_t", element->kind == REDIST_SIGNED ? "" : "u",
                   8 * element->size);
}

/* Declarations are guarded, so that two headers may have the same one. */
static void open_guard(rd_module *module, const char *name, const char *spelling) {
  uint32_t hash = 2166136261U; /* FNV-1a */
  for (const char *at = spelling; *at; at++)
    hash = (hash ^ (unsigned char)*at) * 16777619U;
  rd_blank(&module->types);
  rd_line(&module->types, "#ifndef REDIST_TYPE_%s_%08" PRIX32, name, hash);
  rd_line(&module->types, "#define REDIST_TYPE_%s_%08" PRIX32, name, hash);
}

static const char *declare_complex(rd_module *module, const redist_element *element,
                                   const char *spelling) {
  rd_code *code = &module->types;
  const char *component = rd_memory_type(module, element->component);
  const char *name = rd_format(module->arena, "redist_complex_%s", element->component->name);
  open_guard(module, name, spelling);
  if (is_c_float(element->component)) {
    rd_line(code, "#ifdef __cplusplus");
    rd_line(code, "#include <complex>");
    rd_line(code, "typedef std::complex<%s> %s;", component, name);
    rd_line(code, "#else");
    rd_line(code, "typedef %s _Complex %s;", component, name);
    rd_line(code, "#endif");
  } else {
    rd_line(code, "typedef struct { %s re, im; } %s;", component, name);
  }
  rd_line(code, "#endif");
  return name;
}

static const char *declare_bytes(rd_module *module, const redist_element *element,
                                 const char *spelling) {
  const char *name = rd_format(module->arena, "redist_%s", element->name);
  open_guard(module, name, spelling);
  rd_line(&module->types, "#include <stdalign.h>");
  rd_line(&module->types, "typedef struct { alignas(%" PRId64 ") uint8_t bytes[%" PRId64 "]; } %s;",
          element->alignment, element->size, name);
  rd_line(&module->types, "#endif");
  return name;
}

static const char *field_declaration(rd_module *module, const redist_field *field,
                                     const char *name) {
  rd_text text = {.arena = module->arena};
  rd_text_printf(&text, "%s %s", rd_memory_type(module, field->element), name);
  for (int d = 0; d < field->dim_count; d++)
    rd_text_printf(&text, "[%" PRId64 "]", field->extents[d]);
  return rd_text_string(&text);
}

static const char *declare_record(rd_module *module, const redist_element *record,
                                  const char *spelling) {
  redist_arena *arena = module->arena;
  const char **names = RD_NEW(arena, const char *, record->field_count);
  const char **fields = RD_NEW(arena, const char *, record->field_count);
  rd_map taken = {.arena = arena};
  for (int i = 0; i < record->field_count; i++) {
    names[i] = rd_take_name(&taken, rd_identifier(arena, record->fields[i].name));
    fields[i] = field_declaration(module, &record->fields[i], names[i]);
  }
  const char *name = rd_new_name(module, "%s", rd_identifier(arena, record->name));
  RD_PUSH(arena, &module->records, name);

  rd_code *code = &module->types;
  open_guard(module, name, spelling);
  rd_line(code, "#include <assert.h>");
  rd_line(code, "#include <stddef.h>");
  rd_open(code, "struct %s", name);
  for (int i = 0; i < record->field_count; i++)
    rd_line(code, "%s;", fields[i]);
  rd_close_with(code, "};");
  rd_line(code, "static_assert(sizeof(struct %s) == %" PRId64 ", \"record size\");", name,
          record->size);
  for (int i = 0; i < record->field_count; i++)
    rd_line(code, "static_assert(offsetof(struct %s, %s) == %" PRId64 ", \"field offset\");", name,
            names[i], record->fields[i].offset);
  rd_line(code, "#endif");
  return rd_format(arena, "struct %s", name);
}

const char *rd_memory_type(rd_module *module, const redist_element *element) {
  const char *type = builtin_type(module->arena, element);
  if (type)
    return type;
  const char *spelling = rd_element_string(module->arena, element);
  type = rd_map_get_bytes(&module->type_names, spelling, strlen(spelling));
  if (type)
    return type;
  type = element->kind == REDIST_RECORD    ? declare_record(module, element, spelling)
         : element->kind == REDIST_COMPLEX ? declare_complex(module, element, spelling)
                                           : declare_bytes(module, element, spelling);
  rd_map_put_bytes(&module->type_names, spelling, strlen(spelling), type);
  return type;
}

const char *rd_value_type(rd_module *module, const redist_element *element) {
  return rd_is_half(element) ? "float" : rd_memory_type(module, element);
}

static const char *field_initialiser(rd_module *module, const redist_field *field) {
  redist_arena *arena = module->arena;
  const char *extents = rd_array_literal(arena, "int64_t", field->extents, field->dim_count);
  return rd_format(arena, "{%s, &%s, %" PRId64 ", %d, %s, %" PRId64 "}",
                   rd_string_literal(arena, field->name), rd_element_table(module, field->element),
                   field->offset, field->dim_count, extents, field->count);
}

const char *rd_element_table(rd_module *module, const redist_element *element) {
  static const char *const kinds[] = {
      [REDIST_BOOL] = "BOOL",         [REDIST_SIGNED] = "SIGNED",
      [REDIST_UNSIGNED] = "UNSIGNED", [REDIST_FLOAT] = "FLOAT",
      [REDIST_BFLOAT] = "BFLOAT",     [REDIST_OPAQUE_FLOAT] = "OPAQUE_FLOAT",
      [REDIST_COMPLEX] = "COMPLEX",   [REDIST_RECORD] = "RECORD"};
  redist_arena *arena = module->arena;
  const char *spelling = rd_element_string(arena, element);
  const char *name = rd_map_get_bytes(&module->element_tables, spelling, strlen(spelling));
  if (name)
    return name;

  rd_text parts = {.arena = arena};
  if (element->kind == REDIST_COMPLEX)
    rd_text_printf(&parts, ", .component = &%s", rd_element_table(module, element->component));
  rd_strings fields = {0};
  for (int i = 0; i < element->field_count; i++)
    RD_PUSH(arena, &fields, field_initialiser(module, &element->fields[i]));
  if (fields.count)
    rd_text_printf(&parts, ", .field_count = %d, .fields = (const redist_field[]){%s}",
                   fields.count, rd_join(arena, fields, ", "));

  name = rd_new_name(module, "element_%s", rd_identifier(arena, element->name));
  rd_map_put_bytes(&module->element_tables, spelling, strlen(spelling), name);
  rd_line(&module->elements,
          "static const redist_element %s = {.kind = REDIST_%s, .name = %s, .bits = %" PRId64
          ", .size = %" PRId64 ", .alignment = %" PRId64 "%s};",
          name, kinds[element->kind], rd_string_literal(arena, element->name), element->bits,
          element->size, element->alignment, rd_text_string(&parts));
  return name;
}

const char *rd_from_memory(rd_module *module, const redist_element *element, const char *cell) {
  redist_arena *arena = module->arena;
  if (element->kind == REDIST_BOOL)
    return rd_format(arena, "%s != 0", cell);
  if (element->kind == REDIST_OPAQUE_FLOAT && element->bits < 8)
    return rd_format(arena, "(uint8_t)(%s & %d)", cell, (1 << element->bits) - 1);
  bool padded = element->kind == REDIST_SIGNED && rd_is_computable(element) &&
                element->bits < 8 * element->size;
  if (!padded && !rd_is_half(element))
    return cell;
  rd_require(module, "kernels/scalar.h");
  return padded ? rd_format(arena, "rt_wrap(%s, %" PRId64 ")", cell, element->bits)
                : rd_format(arena, "rt_load_%s(%s)", element->name, cell);
}

const char *rd_to_memory(rd_module *module, const redist_element *element, const char *value) {
  if (!rd_is_half(element))
    return value;
  rd_require(module, "kernels/scalar.h");
  return rd_format(module->arena, "rt_store_%s(%s)", element->name, value);
}
