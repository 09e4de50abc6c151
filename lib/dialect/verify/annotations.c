/* Checks annotations, on ops and on a function's arguments and results, against their types. */
#include <inttypes.h>
#include <string.h>

#include "dialect/verify/checks.h"
#include "layout/compare.h"
#include "layout/parse.h"
#include "layout/print.h"

typedef struct {
  const char *subject; /* Such as "argument 0: ", to start a message. */
  MlirType type;
  MlirAttribute layout, open, priorities, replicated, element, producer;
} annotation;

static bool is_set(MlirAttribute attribute) {
  return !mlirAttributeIsNull(attribute);
}

static bool check_extents(rd_ir *ir, MlirOperation op, const annotation *given,
                          const redist_layout *layout) {
  rd_integers shape = rd_shape(ir, given->type);
  if (layout->dim_count != shape.count)
    return rd_op_error(ir, op, "%sthe layout has %d dimensions, but %s has %d", given->subject,
                       layout->dim_count, rd_type_text(ir, given->type), shape.count);
  for (int d = 0; d < shape.count; d++) {
    if (shape.items[d] != REDIST_DYNAMIC && shape.items[d] != layout->dims[d].extent)
      return rd_op_error(ir, op, "%sthe layout %s and %s differ in the extent of dimension %d",
                         given->subject, rd_layout_short_string(ir->arena, layout),
                         rd_type_text(ir, given->type), d);
  }
  return true;
}

static bool check_lists(rd_ir *ir, MlirOperation op, const annotation *given, int dim_count) {
  if ((is_set(given->open) && !mlirAttributeIsADenseI64Array(given->open)) ||
      (is_set(given->priorities) && !mlirAttributeIsADenseI64Array(given->priorities)))
    return rd_op_error(ir, op, "%s'open' and 'priorities' are written as array<i64: ...>",
                       given->subject);
  rd_integers open = rd_integers_of(ir, given->open);
  for (int i = 0; i < open.count; i++)
    if (open.items[i] < 0 || open.items[i] >= dim_count)
      return rd_op_error(ir, op, "%sthe open dimension %" PRId64 " is not one of the tensor's %d",
                         given->subject, open.items[i], dim_count);
  rd_integers priorities = rd_integers_of(ir, given->priorities);
  bool fit = !is_set(given->priorities) || priorities.count == dim_count;
  for (int i = 0; i < priorities.count; i++)
    fit &= priorities.items[i] >= 0;
  return fit ||
         rd_op_error(ir, op, "%s'priorities' needs a number from 0 for each of %d dimensions",
                     given->subject, dim_count);
}

static bool check_replicated(rd_ir *ir, MlirOperation op, const annotation *given,
                             const redist_mesh *mesh) {
  const char *text = rd_string_of(ir, given->replicated);
  if (!text)
    return rd_op_error(ir, op, "%s'replicated' is a string of axes, such as \"x, y\"",
                       given->subject);
  redist_error error;
  rd_scanner scanner = rd_scan(ir->arena, text, strlen(text), &error);
  for (bool more = rd_scan_peek(&scanner) >= 0; more; more = rd_scan_accept(&scanner, ","))
    rd_scan_part(&scanner, mesh);
  return rd_scan_finish(&scanner) == REDIST_OK ||
         rd_op_error(ir, op, "%sin 'replicated': %s", given->subject, error.message);
}

static bool check_element(rd_ir *ir, MlirOperation op, const annotation *given) {
  const char *text = rd_string_of(ir, given->element);
  const redist_element *named, *actual = rd_element_of_type(ir, op, given->type);
  redist_error error;
  if (!actual)
    return false;
  if (!text)
    return rd_op_error(ir, op, "%sredist.element is a string, such as \"ui32\"", given->subject);
  if (redist_element_parse(ir->arena, text, strlen(text), &named, &error) != REDIST_OK)
    return rd_op_error(ir, op, "%sin redist.element: %s", given->subject, error.message);
  return named->size == actual->size ||
         rd_op_error(ir, op, "%sredist.element \"%s\" and %s differ in size", given->subject, text,
                     actual->name);
}

/* NULL after an error. */
static const redist_layout *checked_layout(rd_ir *ir, MlirOperation op, const annotation *given) {
  const redist_layout *layout = rd_layout_of_attribute(ir, op, given->layout);
  bool sound = layout && check_extents(ir, op, given, layout) &&
               check_lists(ir, op, given, layout->dim_count) &&
               (!is_set(given->replicated) || check_replicated(ir, op, given, layout->mesh));
  return sound ? layout : NULL;
}

/* Files an attribute in the annotation. False for a name that means nothing there. */
static bool take(annotation *given, const char *name, MlirAttribute value) {
  const struct {
    const char *name;
    MlirAttribute *slot;
  } slots[] = {{"layout", &given->layout},         {"open", &given->open},
               {"priorities", &given->priorities}, {"replicated", &given->replicated},
               {"element", &given->element},       {"producer", &given->producer}};
  for (size_t i = 0; i < RD_COUNT(slots); i++)
    if (strcmp(name, slots[i].name) == 0) {
      *slots[i].slot = value;
      return true;
    }
  return false;
}

static const char *name_of(rd_ir *ir, MlirNamedAttribute entry) {
  MlirStringRef name = mlirIdentifierStr(entry.name);
  return rd_string(ir->arena, name.data, name.length);
}

static bool read_port(rd_ir *ir, MlirOperation function, MlirAttribute attributes,
                      annotation *given) {
  for (intptr_t i = 0; i < mlirDictionaryAttrGetNumElements(attributes); i++) {
    MlirNamedAttribute entry = mlirDictionaryAttrGetElement(attributes, i);
    const char *name = name_of(ir, entry);
    bool in_signature = strcmp(name, "redist.name") == 0 || strcmp(name, "redist.donated_to") == 0;
    if (!in_signature && strncmp(name, "redist.", strlen("redist.")) == 0 &&
        !take(given, name + strlen("redist."), entry.attribute))
      return rd_op_error(ir, function, "%sthere is no attribute '%s'", given->subject, name);
  }
  return true;
}

/* On a tile, the attribute can only repeat the type. */
static bool check_tile_port(rd_ir *ir, MlirOperation function, const annotation *given) {
  const redist_layout *layout = rd_layout_of_attribute(ir, function, given->layout);
  if (!layout)
    return false;
  return rd_layouts_equivalent(layout, rd_layout_of_type(ir, function, given->type)) ||
         rd_op_error(ir, function, "%sredist.layout contradicts the tile's type", given->subject);
}

static bool check_port(rd_verifier *self, MlirOperation function, rd_port port, int index,
                       MlirAttribute attributes) {
  rd_ir *ir = self->ir;
  MlirType type = rd_function_type(function);
  annotation given = {.subject = rd_format(
                          ir->arena, "%s %d: ", port == RD_ARGUMENT ? "argument" : "result", index),
                      .type = port == RD_ARGUMENT ? mlirFunctionTypeGetInput(type, index)
                                                  : mlirFunctionTypeGetResult(type, index)};
  if (!read_port(ir, function, attributes, &given) ||
      (is_set(given.element) && !check_element(ir, function, &given)))
    return false;
  if (!is_set(given.layout))
    return true;
  if (self->per_rank && rd_is_tile_type(given.type))
    return check_tile_port(ir, function, &given);
  const redist_layout *layout = checked_layout(ir, function, &given);
  MlirBlock body = rd_body(function, 0);
  if (layout && port == RD_ARGUMENT && !mlirBlockIsNull(body))
    rd_map_put(&self->producers, mlirBlockGetArgument(body, index).ptr, layout);
  return layout;
}

bool rd_check_ports(rd_verifier *self, MlirOperation function) {
  MlirAttribute limit = rd_attribute(function, "redist.memory_limit");
  if (is_set(limit) && rd_integer_of(limit, -1) < 0)
    return rd_op_error(self->ir, function, "redist.memory_limit is a number of bytes");
  bool sound = rd_check_signature(self, function);
  for (rd_port port = RD_ARGUMENT; port <= RD_RESULT; port++) {
    MlirAttribute list = rd_attribute(function, port == RD_ARGUMENT ? "arg_attrs" : "res_attrs");
    for (int i = 0; is_set(list) && i < mlirArrayAttrGetNumElements(list); i++)
      sound &= check_port(self, function, port, i, mlirArrayAttrGetElement(list, i));
  }
  return sound;
}

static bool check_producer(rd_verifier *self, MlirOperation op, const redist_layout *layout) {
  rd_ir *ir = self->ir;
  MlirValue value = rd_operand(op, 0);
  const redist_layout *made = rd_map_get(&self->producers, value.ptr);
  if (made && !rd_layouts_equivalent(made, layout))
    return rd_op_error(ir, op,
                       "conflicting annotations: the value is made in %s, so it cannot also be "
                       "made in %s; to change its layout, use annotate_for_users, or "
                       "redist.annotate without 'producer'",
                       rd_layout_string(ir->arena, made), rd_layout_string(ir->arena, layout));
  /* Each user of an empty or constant tensor gets its own. */
  if (!rd_op_is(rd_producer(value), "tensor.empty") &&
      !rd_op_is(rd_producer(value), "arith.constant"))
    rd_map_put(&self->producers, value.ptr, layout);
  rd_map_put(&self->producers, rd_result(op, 0).ptr, layout);
  return true;
}

bool rd_check_annotate(rd_verifier *self, MlirOperation op) {
  rd_ir *ir = self->ir;
  annotation given = {.subject = "", .type = mlirValueGetType(rd_operand(op, 0))};
  if (!mlirTypeEqual(given.type, mlirValueGetType(rd_result(op, 0))))
    return rd_op_error(ir, op, "the result of %s must have its operand's type, %s",
                       rd_op_name(ir, op), rd_type_text(ir, given.type));
  for (intptr_t i = 0; i < mlirOperationGetNumAttributes(op); i++) {
    MlirNamedAttribute entry = mlirOperationGetAttribute(op, i);
    const char *name = name_of(ir, entry);
    if (!strchr(name, '.') && !take(&given, name, entry.attribute))
      return rd_op_error(ir, op, "%s has no attribute '%s'", rd_op_name(ir, op), name);
  }
  const redist_layout *layout = checked_layout(ir, op, &given);
  return layout && (!is_set(given.producer) || check_producer(self, op, layout));
}

/* Before the per-rank form, the op names its layout as an annotation does. */
bool rd_check_halo_update(rd_verifier *self, MlirOperation op) {
  return self->per_rank || rd_check_annotate(self, op);
}
