/* A sharding at a region's border says two things: its manual axes say which block each instance
 * has, and the whole of it is an annotation of the array outside. */
#include "import/shardy/manual.h"

#include <string.h>

#include "import/per_rank/region.h"
#include "layout/compare.h"
#include "layout/print.h"

typedef struct {
  rd_ir *ir;
  MlirOperation op;
  rd_manual manual;
} region;

static const redist_layout *layout_of(const region *self, rd_attributes annotation) {
  return annotation.count ? rd_layout_of_attribute(self->ir, self->op, annotation.items[0].value)
                          : NULL;
}

static void find_mesh(region *self, const rd_attributes *annotations, int count) {
  for (int i = 0; i < count && !self->manual.mesh; i++)
    if (annotations[i].count)
      self->manual.mesh = layout_of(self, annotations[i])->mesh;
}

static bool read_axes(region *self) {
  MlirAttribute axes = rd_attribute(self->op, "manual_axes");
  const char *text = mlirAttributeIsNull(axes) ? "" : rd_attribute_text(self->ir, axes);
  redist_error error;
  rd_scanner scanner = rd_scan(self->ir->arena, text, strlen(text), &error);
  rd_scan_expect(&scanner, "#sdy<manual_axes");
  rd_scan_expect(&scanner, "{");
  for (int i = 0; rd_scan_item(&scanner, i, "}"); i++) {
    const char *name = rd_scan_name(&scanner, "an axis name");
    int axis = self->manual.mesh->axis_count - 1;
    while (axis >= 0 && strcmp(self->manual.mesh->axes[axis].name, name) != 0)
      axis--;
    if (axis < 0)
      rd_scan_fail(&scanner, 0, REDIST_INVALID, "the mesh has no axis '%s'", name);
    else
      self->manual.axes |= 1U << axis;
  }
  rd_scan_expect(&scanner, ">");
  return rd_scan_finish(&scanner) == REDIST_OK ||
         rd_op_error(self->ir, self->op, "invalid 'manual_axes': %s", error.message);
}

static bool keep_manual_parts(const region *self, redist_dim *dim) {
  int count = 0;
  while (count < dim->part_count && rd_is_manual(self->manual, dim->parts[count]))
    count++;
  for (int p = count; p < dim->part_count; p++)
    if (rd_is_manual(self->manual, dim->parts[p]))
      return false;
  dim->part_count = count;
  return true;
}

/* The layout without its other axes. NULL after an error. */
static const redist_layout *blocks_of(const region *self, rd_attributes annotation,
                                      MlirValue array) {
  redist_arena *arena = self->ir->arena;
  rd_integers shape = rd_shape(self->ir, mlirValueGetType(array));
  const redist_layout *given = layout_of(self, annotation);
  if (!given)
    return rd_layout_replicated(arena, self->manual.mesh, shape.count, shape.items);
  redist_dim *dims = RD_COPY(arena, redist_dim, given->dims, given->dim_count);
  redist_partial *partials = RD_NEW(arena, redist_partial, given->partial_count);
  redist_layout blocks = {self->manual.mesh, given->dim_count, dims, 0, partials, NULL};
  for (int p = 0; p < given->partial_count; p++)
    if (rd_is_manual(self->manual, given->partials[p].part))
      partials[blocks.partial_count++] = given->partials[p];
  bool valid = rd_mesh_equal(given->mesh, self->manual.mesh);
  for (int d = 0; valid && d < given->dim_count; d++)
    valid = keep_manual_parts(self, &dims[d]) && rd_dim_is_even(&blocks, d);
  if (valid)
    return RD_COPY(arena, redist_layout, &blocks, 1);
  rd_op_error(self->ir, self->op,
              "in %s, the region's manual axes must come first and divide their dimensions",
              rd_layout_string(arena, given));
  return NULL;
}

static bool enter(const region *self, const rd_attributes *annotations) {
  rd_builder at = rd_before(self->ir, self->op);
  rd_values operands = rd_operands(self->ir, self->op);
  for (int i = 0; i < operands.count; i++) {
    if (!rd_is_tensor(operands.items[i]))
      continue;
    const redist_layout *blocks = blocks_of(self, annotations[i], operands.items[i]);
    if (!blocks)
      return false;
    MlirValue array = rd_sdy_build_annotation(&at, operands.items[i], annotations[i]);
    mlirOperationSetOperand(self->op, i, rd_build_to_local(&at, self->manual, blocks, array));
  }
  return true;
}

static bool leave(const region *self, const rd_attributes *annotations) {
  rd_builder at = rd_after(self->ir, self->op);
  rd_values results = rd_results(self->ir, self->op);
  for (int i = 0; i < results.count; i++) {
    MlirValue block = results.items[i];
    if (!rd_is_tensor(block))
      continue;
    const redist_layout *blocks = blocks_of(self, annotations[i], block);
    if (!blocks)
      return false;
    mlirValueSetType(block, rd_block_type(blocks, mlirValueGetType(block)));
    MlirValue array = rd_build_to_global(&at, self->manual, blocks, block);
    mlirValueReplaceAllUsesOfWith(block, rd_sdy_build_annotation(&at, array, annotations[i]));
    mlirOperationSetOperand(rd_producer(array), 0, block);
  }
  return true;
}

static const rd_attributes *read_shardings(rd_sdy *sdy, MlirOperation op, const char *name,
                                           rd_values values) {
  MlirAttribute shardings = rd_attribute(op, name);
  if (!mlirAttributeIsNull(shardings))
    return rd_sdy_annotations(sdy, op, shardings, rd_types_of(sdy->ir, values));
  rd_op_error(sdy->ir, op, "'sdy.manual_computation' needs the attribute '%s'", name);
  return NULL;
}

bool rd_sdy_import_manual(rd_sdy *sdy, MlirOperation op) {
  static const redist_mesh one_rank = {0};
  rd_ir *ir = sdy->ir;
  rd_values operands = rd_operands(ir, op), results = rd_results(ir, op);
  const rd_attributes *in = read_shardings(sdy, op, "in_shardings", operands);
  const rd_attributes *out = in ? read_shardings(sdy, op, "out_shardings", results) : NULL;
  if (!out)
    return false;
  region self = {.ir = ir, .op = op};
  find_mesh(&self, in, operands.count);
  find_mesh(&self, out, results.count);
  if (!self.manual.mesh)
    self.manual.mesh = sdy->main_mesh ? sdy->main_mesh : &one_rank;
  if (!read_axes(&self) || !enter(&self, in) || !leave(&self, out))
    return false;
  rd_set_attribute(op, "ranks", rd_manual_attribute(ir, self.manual));
  return true;
}
