/* Tiles that are made without work: constants, empty ones and reshapes. */
#include <string.h>

#include "ir/layouts.h"
#include "ir/rewrites.h"
#include "layout/compare.h"
#include "lower/build/tensors.h"
#include "lower/function/tile_calls.h"
#include "lower/function/types.h"
#include "lower/ops/ops.h"
#include "support/checked.h"

/* Bufferization would put every cell of a splat in the object file. */
void rd_lower_splat_tile(rd_lowering *self, MlirOperation op) {
  rd_replace_splat(self->ir, op);
}

/* MLIR packs each number into as few bytes as it needs, the lowest first. */
static void widen_number(const redist_element *number, const uint8_t *from, uint8_t *to) {
  int64_t sign = number->bits - 1;
  bool negative = number->kind == REDIST_SIGNED && (from[sign / 8] >> sign % 8 & 1);
  memcpy(to, from, (size_t)(sign / 8 + 1));
  for (int64_t bit = number->bits; negative && bit < 8 * number->size; bit++)
    to[bit / 8] |= (uint8_t)(1 << bit % 8);
}

static MlirAttribute widen_cells(rd_ir *ir, MlirAttribute cells, const redist_element *element,
                                 MlirType type) {
  const redist_element *number = element->component ? element->component : element;
  int64_t parts = element->size / number->size, packed = rd_ceil_divide(number->bits, 8);
  int64_t count = mlirElementsAttrGetNumElements(cells) * parts;
  int64_t period = mlirDenseElementsAttrIsSplat(cells) ? parts : count;
  const uint8_t *from = mlirDenseElementsAttrGetRawData(cells);
  uint8_t *to = rd_allocate(ir->arena, (size_t)count, (size_t)number->size);
  for (int64_t i = 0; i < count; i++)
    widen_number(number, from + i % period * packed, to + i * number->size);
  return mlirDenseElementsAttrRawBufferGet(type, (size_t)(count * number->size), to);
}

/* The cells with no encoding, as they lie in memory. */
static MlirAttribute stored_cells(rd_lowering *self, MlirOperation op, MlirAttribute cells) {
  MlirType given = mlirAttributeGetType(cells);
  MlirType plain = rd_tensor_type(rd_shape(self->ir, given), rd_element_type(given));
  MlirType stored = rd_lowered_type(self, plain);
  if (mlirTypeEqual(stored, plain))
    return mlirDenseElementsAttrReshapeGet(cells, plain);
  return widen_cells(self->ir, cells, rd_element_of_type(self->ir, op, given), stored);
}

static void lower_scalar_constant(rd_lowering *self, MlirOperation op) {
  MlirType type = mlirValueGetType(rd_result(op, 0));
  if (mlirTypeEqual(rd_lowered_type(self, type), type))
    return;
  MlirAttribute cell = mlirDenseElementsAttrSplatGet(rd_tensor_type((rd_integers){0}, type),
                                                     rd_attribute(op, "value"));
  rd_set_attribute(op, "value", mlirDenseElementsAttrGetSplatValue(stored_cells(self, op, cell)));
}

/* Each extent of the tile in turn, and then that of a row of bytes. */
static rd_values build_extents(rd_lowering *self, rd_builder *builder, MlirValue tile) {
  const redist_layout *layout = rd_layout_of_tile(self, tile);
  rd_values extents = {0};
  for (int d = 0; d < layout->dim_count; d++)
    RD_PUSH(self->ir->arena, &extents, rd_build_local_extent(self, builder, layout, d));
  if (rd_is_row_of_bytes(self, mlirValueGetType(tile)))
    RD_PUSH(self->ir->arena, &extents,
            rd_build_index(builder, rd_element_of_value(self, tile)->size));
  return extents;
}

void rd_lower_constant_tile(rd_lowering *self, MlirOperation op) {
  MlirValue tile = rd_result(op, 0);
  if (!rd_is_tile_type(mlirValueGetType(tile))) {
    lower_scalar_constant(self, op);
    return;
  }
  if (!mlirAttributeIsADenseElements(rd_attribute(op, "value"))) {
    rd_op_error(self->ir, op, "a constant tile must be written as dense<...>");
    return;
  }
  rd_builder at = rd_before(self->ir, op);
  MlirValue cells = rd_build_constant(&at, stored_cells(self, op, rd_attribute(op, "value")));
  if (!rd_is_everywhere(self, rd_layout_of_tile(self, tile))) {
    rd_values extents = build_extents(self, &at, tile);
    rd_slice held = {0};
    for (int d = 0; d < extents.count; d++)
      rd_slice_add(&at, &held, rd_build_index(&at, 0), extents.items[d], 1);
    cells = rd_build_extract_slice(&at, cells, held, 0);
  }
  rd_replace(op, RD_VALUES(rd_build_as_tile(&at, cells, mlirValueGetType(tile))));
}

void rd_lower_empty(rd_lowering *self, MlirOperation op) {
  rd_builder at = rd_before(self->ir, op);
  rd_replace(op, RD_VALUES(rd_build_unset_tile(self, &at, rd_result(op, 0))));
}

/* For an op that only matters to the schedule of generated C. */
void rd_lower_identity(rd_lowering *self, MlirOperation op) {
  rd_replace(op, rd_operands(self->ir, op));
}

/* One group of all the dimensions, or none for a tensor that has no dimension. */
static MlirAttribute one_group(rd_ir *ir, int dim_count) {
  MlirAttribute *dims = RD_NEW(ir->arena, MlirAttribute, dim_count);
  for (int d = 0; d < dim_count; d++)
    dims[d] = rd_i64_attribute(ir, d);
  MlirAttribute group = mlirArrayAttrGet(ir->context, dim_count, dims);
  return mlirArrayAttrGet(ir->context, dim_count > 0, &group);
}

/* Through a line, or through a single cell if one of the two is that. Upstream fuses over these. */
static MlirValue build_view(rd_lowering *self, rd_builder *builder, MlirOperation op,
                            rd_integers from, MlirType type) {
  rd_ir *ir = builder->ir;
  MlirValue tile = rd_operand(op, 0);
  rd_integers to = rd_shape(ir, type);
  int64_t count = mlirShapedTypeHasStaticShape(type) ? 1 : REDIST_DYNAMIC;
  for (int d = 0; d < to.count && count != REDIST_DYNAMIC; d++)
    count *= to.items[d];
  rd_integers middle = {&count, from.count > 0 && to.count > 0, 0};
  if (from.count > middle.count) {
    rd_op_spec collapse = {
        "tensor.collapse_shape", RD_VALUES(tile),
        RD_TYPES(rd_tensor_type(middle, rd_element_type(type))),
        RD_ATTRIBUTES({"reassociation", one_group(ir, middle.count * from.count)}), 0};
    tile = rd_result(rd_build(builder, collapse), 0);
  }
  if (to.count == middle.count)
    return tile;
  rd_op_spec expand = {"tensor.expand_shape", RD_VALUES(tile), RD_TYPES(type),
                       RD_ATTRIBUTES({"reassociation", one_group(ir, middle.count * to.count)},
                                     {"static_output_shape", rd_integers_attribute(ir, to)}),
                       0};
  rd_values open = rd_open_extents(self, rd_layout_of_tile(self, rd_result(op, 0)));
  for (int i = 0; i < open.count; i++)
    RD_PUSH(ir->arena, &expand.operands, open.items[i]);
  return rd_result(rd_build(builder, expand), 0);
}

static MlirValue build_copy(rd_lowering *self, rd_builder *builder, MlirValue from, MlirValue to) {
  rd_values numbers =
      rd_build_indices(builder, RD_INTEGERS(rd_layout_number(self, rd_layout_of_tile(self, to)),
                                            rd_element_of_value(self, to)->size));
  rd_tile_call copy = {"copy", numbers, .reads = RD_VALUES(from), .makes = RD_VALUES(to)};
  return rd_build_tile_call(self, builder, copy).items[0];
}

static int count_of(rd_integers shape, int64_t extent) {
  int count = 0;
  for (int d = 0; d < shape.count; d++)
    count += shape.items[d] == extent;
  return count;
}

/* Stock passes work an unknown extent out by dividing by the others, and lower no tensor.reshape.
 */
static bool can_view(rd_integers from, rd_integers to) {
  int unknown = count_of(to, REDIST_DYNAMIC);
  return unknown <= 1 && count_of(from, REDIST_DYNAMIC) == unknown &&
         count_of(from, 0) + count_of(to, 0) == 0;
}

void rd_lower_tile_reshape(rd_lowering *self, MlirOperation op) {
  rd_ir *ir = self->ir;
  rd_builder at = rd_before(ir, op);
  MlirValue tile = rd_operand(op, 0), result = rd_result(op, 0);
  rd_integers from = rd_shape(ir, rd_lowered_type(self, mlirValueGetType(tile)));
  MlirType to = rd_lowered_type(self, mlirValueGetType(result));
  if (can_view(from, rd_shape(ir, to)))
    tile = build_view(self, &at, op, from, to);
  else
    tile = build_copy(self, &at, tile, result);
  rd_replace(op, RD_VALUES(rd_build_as_tile(&at, tile, mlirValueGetType(result))));
}
