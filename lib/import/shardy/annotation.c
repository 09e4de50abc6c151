/* Checks shardings against their meshes and tensors, and spells them as redist annotations. */
#include "import/shardy/annotation.h"

#include <string.h>

#include "ir/layouts.h"
#include "layout/print.h"

static rd_scanner scan_attribute(rd_ir *ir, MlirAttribute attribute, redist_error *error) {
  const char *text = rd_attribute_text(ir, attribute);
  return rd_scan(ir->arena, text, strlen(text), error);
}

static bool read_mesh(rd_sdy *sdy, MlirOperation op) {
  const char *name = rd_string_of(sdy->ir, rd_attribute(op, "sym_name"));
  MlirAttribute attribute = rd_attribute(op, "mesh");
  if (!name || mlirAttributeIsNull(attribute) || mlirOperationGetNumResults(op) != 0)
    return rd_op_error(sdy->ir, op, "'sdy.mesh' needs 'sym_name' and 'mesh', and has no results");
  redist_error error;
  rd_scanner scanner = scan_attribute(sdy->ir, attribute, &error);
  const redist_mesh *mesh = rd_sdy_scan_mesh(&scanner);
  if (rd_scan_finish(&scanner) != REDIST_OK)
    return rd_op_error(sdy->ir, op, "invalid mesh @%s: %s", name, error.message);
  rd_map_put_bytes(&sdy->meshes, name, strlen(name), mesh);
  if (!sdy->main_mesh && mesh->axis_count > 0)
    sdy->main_mesh = mesh;
  mlirOperationDestroy(op);
  return true;
}

bool rd_sdy_take_meshes(rd_sdy *sdy, MlirOperation module) {
  bool valid = true;
  rd_ops ops = rd_block_ops(sdy->ir, rd_body(module, 0));
  for (int i = 0; i < ops.count; i++)
    if (rd_op_is(ops.items[i], "sdy.mesh"))
      valid &= read_mesh(sdy, ops.items[i]);
  return valid;
}

static bool is_empty(const redist_mesh *mesh) {
  return mesh->axis_count == 0 && !mesh->devices;
}

static redist_layout layout_of(rd_sdy *sdy, const rd_sdy_sharding *sharding, rd_integers shape) {
  redist_dim *dims = RD_NEW(sdy->ir->arena, redist_dim, shape.count);
  for (int d = 0; d < shape.count; d++)
    dims[d].extent = shape.items[d];
  for (int d = 0; d < sharding->dims.count; d++) {
    dims[d].part_count = sharding->dims.items[d].parts.count;
    dims[d].parts = sharding->dims.items[d].parts.items;
  }
  return (redist_layout){.mesh = is_empty(sharding->mesh) && sdy->main_mesh ? sdy->main_mesh
                                                                            : sharding->mesh,
                         .dim_count = shape.count,
                         .dims = dims,
                         .partial_count = sharding->unreduced.count,
                         .partials = sharding->unreduced.items};
}

/* A replicated axis may no more be used twice than an unreduced one, so it is checked as one. */
static redist_status validate(rd_ir *ir, rd_sdy_sharding sharding, redist_layout layout,
                              redist_error *error) {
  for (int i = 0; i < sharding.replicated.count; i++)
    RD_PUSH(ir->arena, &sharding.unreduced, (redist_partial){.part = sharding.replicated.items[i]});
  layout.partial_count = sharding.unreduced.count;
  layout.partials = sharding.unreduced.items;
  return redist_layout_validate(&layout, error);
}

/* The integers will lose their sign, so the reduction has to carry it. */
static void sign_reductions(const rd_sdy_sharding *sharding, MlirType element) {
  if (!mlirTypeIsAInteger(element) || !mlirIntegerTypeIsUnsigned(element))
    return;
  for (int i = 0; i < sharding->unreduced.count; i++) {
    redist_reduction *reduction = &sharding->unreduced.items[i].reduction;
    if (*reduction != REDIST_SUM)
      *reduction = *reduction == REDIST_MAX ? REDIST_MAX_UNSIGNED : REDIST_MIN_UNSIGNED;
  }
}

static MlirAttribute replicated_axes(rd_ir *ir, const rd_sdy_sharding *sharding) {
  rd_text text = {.arena = ir->arena};
  for (int i = 0; i < sharding->replicated.count; i++)
    rd_text_printf(&text, "%s%s", i ? ", " : "",
                   rd_part_string(ir->arena, sharding->mesh, sharding->replicated.items[i]));
  return rd_string_attribute(ir, rd_text_string(&text));
}

static rd_attributes spell(rd_ir *ir, const rd_sdy_sharding *sharding,
                           const redist_layout *layout) {
  rd_integers open = {0}, priorities = {0};
  bool has_priorities = false;
  for (int d = 0; d < sharding->dims.count; d++) {
    if (sharding->dims.items[d].open)
      RD_PUSH(ir->arena, &open, d);
    RD_PUSH(ir->arena, &priorities, sharding->dims.items[d].priority);
    has_priorities |= priorities.items[d] != 0;
  }
  rd_attributes attributes = {0};
  if (is_empty(layout->mesh))
    return attributes;
  RD_PUSH(ir->arena, &attributes, (rd_named){"layout", rd_layout_attribute(ir, layout)});
  if (open.count > 0)
    RD_PUSH(ir->arena, &attributes, (rd_named){"open", rd_integers_attribute(ir, open)});
  if (has_priorities)
    RD_PUSH(ir->arena, &attributes,
            (rd_named){"priorities", rd_integers_attribute(ir, priorities)});
  if (open.count > 0 && sharding->replicated.count > 0)
    RD_PUSH(ir->arena, &attributes, (rd_named){"replicated", replicated_axes(ir, sharding)});
  return attributes;
}

static bool annotate(rd_sdy *sdy, MlirOperation op, const rd_sdy_sharding *sharding, MlirType type,
                     rd_attributes *attributes) {
  /* Shardy gives tokens and other values that are not arrays a sharding with no dimensions. */
  bool is_tensor = mlirTypeIsARankedTensor(type);
  if (!is_tensor && sharding->dims.count == 0)
    return true;
  rd_integers shape = is_tensor ? rd_shape(sdy->ir, type) : (rd_integers){0};
  bool on_one_device = sharding->mesh->axis_count == 0 && sharding->mesh->devices;
  if (sharding->dims.count != shape.count && !(on_one_device && sharding->dims.count == 0))
    return rd_op_error(sdy->ir, op, "the sharding has %d dimensions, but %s has %d",
                       sharding->dims.count, rd_type_text(sdy->ir, type), shape.count);
  sign_reductions(sharding, rd_element_type(type));
  redist_layout layout = layout_of(sdy, sharding, shape);
  redist_error error;
  if (validate(sdy->ir, *sharding, layout, &error) != REDIST_OK)
    return rd_op_error(sdy->ir, op, "invalid sharding of %s: %s", rd_type_text(sdy->ir, type),
                       error.message);
  *attributes = spell(sdy->ir, sharding, &layout);
  return true;
}

const rd_attributes *rd_sdy_annotations(rd_sdy *sdy, MlirOperation op, MlirAttribute attribute,
                                        rd_types types) {
  redist_error error;
  rd_scanner scanner = scan_attribute(sdy->ir, attribute, &error);
  rd_sdy_shardings shardings = rd_sdy_scan_shardings(&scanner, &sdy->meshes);
  if (rd_scan_finish(&scanner) != REDIST_OK) {
    rd_op_error(sdy->ir, op, "invalid sharding %.200s: %s", scanner.text, error.message);
    return NULL;
  }
  /* An op with no results may still be placed on a device. */
  if (shardings.count != types.count && types.count > 0) {
    rd_op_error(sdy->ir, op, "there are %d shardings for %d values", shardings.count, types.count);
    return NULL;
  }
  rd_attributes *annotations = RD_NEW(sdy->ir->arena, rd_attributes, types.count + 1);
  for (int i = 0; i < types.count; i++) {
    if (!sdy->main_mesh && shardings.items[i].mesh->axis_count > 0)
      sdy->main_mesh = shardings.items[i].mesh;
    if (!annotate(sdy, op, &shardings.items[i], types.items[i], &annotations[i]))
      return NULL;
  }
  return annotations;
}

MlirValue rd_sdy_build_annotation(rd_builder *at, MlirValue value, rd_attributes annotation) {
  if (annotation.count == 0)
    return value;
  return rd_result(rd_build(at, (rd_op_spec){.name = "redist.annotate",
                                             .operands = RD_VALUES(value),
                                             .results = RD_TYPES(mlirValueGetType(value)),
                                             .attributes = annotation}),
                   0);
}
