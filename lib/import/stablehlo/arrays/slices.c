/* Ops that take a box out of a tensor or put tensors together. Most become `tensor` ops. */
#include "import/stablehlo/arrays/arrays.h"
#include "import/stablehlo/base/attributes.h"
#include "import/stablehlo/base/lists.h"
#include "import/stablehlo/base/nest.h"
#include "import/stablehlo/walk/ops.h"
#include "support/checked.h"

/* Each start that is REDIST_DYNAMIC is the next of `offsets`. */
static rd_hlo_value slice(rd_hlo *hlo, rd_hlo_value value, rd_integers starts, rd_values offsets,
                          rd_integers sizes, rd_integers strides) {
  rd_ir *ir = hlo->ir;
  if (value.uniform)
    return rd_hlo_uniform(rd_hlo_scalar_of(hlo, value), sizes);
  if (rd_list_equal(sizes, value.shape))
    return value;
  rd_values operands = {0};
  RD_PUSH(ir->arena, &operands, value.value);
  for (int i = 0; i < offsets.count; i++)
    RD_PUSH(ir->arena, &operands, offsets.items[i]);
  rd_attributes attributes = RD_ATTRIBUTES(
      {"static_offsets", rd_integers_attribute(ir, starts)},
      {"static_sizes", rd_integers_attribute(ir, sizes)},
      {"static_strides", rd_integers_attribute(ir, strides)},
      {"operandSegmentSizes", rd_segments_attribute(ir, RD_INTEGERS(1, offsets.count, 0, 0))});
  return rd_hlo_build(
      hlo,
      (rd_op_spec){.name = "tensor.extract_slice", .operands = operands, .attributes = attributes},
      sizes, value.element);
}

rd_hlo_value rd_hlo_slice(rd_hlo *hlo, rd_hlo_value value, rd_hlo_grid grid) {
  return slice(hlo, value, grid.starts, (rd_values){0}, grid.sizes, grid.steps);
}

rd_hlo_value rd_hlo_box(rd_hlo *hlo, rd_hlo_value value, rd_integers starts, rd_integers sizes) {
  return slice(hlo, value, starts, (rd_values){0}, sizes, rd_list_filled(hlo->ir, sizes.count, 1));
}

rd_hlo_value rd_hlo_box_at(rd_hlo *hlo, rd_hlo_value value, rd_values offsets, rd_integers sizes) {
  rd_integers starts = rd_list_filled(hlo->ir, sizes.count, 0);
  rd_values unknown = {0};
  for (int d = 0; d < sizes.count; d++) {
    if (mlirValueIsNull(offsets.items[d]))
      continue;
    starts.items[d] = REDIST_DYNAMIC;
    RD_PUSH(hlo->ir->arena, &unknown, offsets.items[d]);
  }
  return slice(hlo, value, starts, unknown, sizes, rd_list_filled(hlo->ir, sizes.count, 1));
}

rd_hlo_value rd_hlo_slice_dim(rd_hlo *hlo, rd_hlo_value value, int dim, int64_t start,
                              int64_t size) {
  rd_integers starts = rd_list_filled(hlo->ir, value.shape.count, 0);
  starts.items[dim] = start;
  return rd_hlo_box(hlo, value, starts,
                    rd_list_splice(hlo->ir, value.shape, dim, RD_INTEGERS(size)));
}

void rd_hlo_lower_slice(rd_hlo *hlo, rd_hlo_values operands, rd_hlo_value *results) {
  rd_hlo_value value = operands.items[0];
  int rank = value.shape.count;
  rd_integers starts = rd_hlo_integers(hlo, "start_indices", rank, 0);
  rd_integers limits = rd_hlo_integers(hlo, "limit_indices", rank, 0);
  rd_integers strides = rd_hlo_integers(hlo, "strides", rank, 1);
  rd_integers sizes = rd_list_filled(hlo->ir, rank, 0);
  for (int d = 0; d < rank && !hlo->failed; d++)
    if (rd_hlo_require(
            hlo, starts.items[d] <= limits.items[d] && limits.items[d] <= value.shape.items[d],
            "is out of bounds in dimension %d", d))
      sizes.items[d] = rd_ceil_divide(limits.items[d] - starts.items[d], strides.items[d]);
  if (!hlo->failed)
    *results = slice(hlo, value, starts, (rd_values){0}, sizes, strides);
}

/* The starts of a box of `sizes` in `shape`, clamped to keep it inside; null where it is whole. */
static rd_values clamped_starts(rd_hlo *hlo, rd_hlo_values starts, rd_integers shape,
                                rd_integers sizes) {
  rd_values clamped = {0};
  rd_hlo_require(hlo, starts.count == shape.count && sizes.count == shape.count,
                 "needs a start index and a size for each of %d dimensions", shape.count);
  for (int d = 0; d < shape.count && !hlo->failed; d++) {
    rd_hlo_value start = starts.items[d];
    int64_t room = shape.items[d] - sizes.items[d];
    rd_hlo_require(hlo, start.shape.count == 0 && rd_hlo_is_integer(start.element),
                   "needs integers of rank 0 as start indices");
    rd_hlo_require(hlo, room >= 0, "has a slice longer than dimension %d", d);
    RD_PUSH(hlo->ir->arena, &clamped,
            room == 0 || hlo->failed
                ? (MlirValue){NULL}
                : rd_hlo_index(hlo, rd_hlo_clamp(hlo, rd_hlo_scalar_of(hlo, start), room)));
  }
  return clamped;
}

void rd_hlo_lower_dynamic_slice(rd_hlo *hlo, rd_hlo_values operands, rd_hlo_value *results) {
  rd_hlo_value value = operands.items[0];
  int rank = value.shape.count;
  rd_integers sizes = rd_hlo_integers(hlo, "slice_sizes", rank, 0);
  rd_values clamped = clamped_starts(
      hlo, (rd_hlo_values){operands.items + 1, operands.count - 1, 0}, value.shape, sizes);
  if (!hlo->failed)
    *results = rd_hlo_box_at(hlo, value, clamped, sizes);
}

rd_hlo_value rd_hlo_insert(rd_hlo *hlo, rd_hlo_value into, rd_hlo_value update, rd_values offsets) {
  if (rd_list_product(update.shape) == 0)
    return into;
  if (rd_list_equal(into.shape, update.shape))
    return update;
  rd_values inputs = {0};
  RD_PUSH(hlo->ir->arena, &inputs, rd_hlo_tensor_of(hlo, into));
  RD_PUSH(hlo->ir->arena, &inputs, rd_hlo_tensor_of(hlo, update));
  for (int d = 0; d < offsets.count; d++)
    RD_PUSH(hlo->ir->arena, &inputs,
            mlirValueIsNull(offsets.items[d]) ? rd_build_index(&hlo->at, 0) : offsets.items[d]);
  return rd_hlo_build(hlo, (rd_op_spec){.name = "redist.insert", .operands = inputs}, into.shape,
                      into.element);
}

void rd_hlo_lower_dynamic_update_slice(rd_hlo *hlo, rd_hlo_values operands, rd_hlo_value *results) {
  rd_hlo_value into = operands.items[0], update = operands.items[1];
  rd_hlo_require(hlo, mlirTypeEqual(into.element, update.element),
                 "needs an update of its operand's element type");
  rd_values clamped = clamped_starts(
      hlo, (rd_hlo_values){operands.items + 2, operands.count - 2, 0}, into.shape, update.shape);
  if (!hlo->failed)
    *results = rd_hlo_insert(hlo, into, update, clamped);
}

rd_hlo_padding rd_hlo_no_padding(rd_ir *ir, int rank) {
  return (rd_hlo_padding){rd_list_filled(ir, rank, 0), rd_list_filled(ir, rank, 0),
                          rd_list_filled(ir, rank, 0)};
}

/* Puts `gap` fillers around every cell of a dimension, `before` of them in front. As a new minor
 * dimension that is then merged into it, this keeps the dimension's split. */
static rd_hlo_value spread(rd_hlo *hlo, rd_hlo_value value, rd_hlo_scalar filler, int dim,
                           int64_t gap, int64_t before) {
  rd_ir *ir = hlo->ir;
  rd_integers shape =
      rd_list_splice(ir, value.shape, dim, RD_INTEGERS(value.shape.items[dim], gap + 1));
  rd_hlo_nest nest = rd_hlo_parallel_nest(hlo, shape, value.element);
  rd_hlo_read(&nest, value, rd_list_others(ir, shape.count, RD_INTEGERS(dim + 1)));
  rd_hlo_scalar cell = *rd_hlo_enter(&nest);
  cell = RD_HLO_EVALUATE(hlo, "a == d ? b : c", rd_hlo_iteration(hlo, dim + 1), cell, filler,
                         rd_hlo_i64(hlo, before));
  return rd_hlo_merge_dims(hlo, *rd_hlo_leave(&nest, &cell), dim);
}

static rd_hlo_value extend(rd_hlo *hlo, rd_hlo_value value, rd_hlo_scalar filler, rd_integers low,
                           rd_integers high) {
  rd_ir *ir = hlo->ir;
  rd_integers shape = rd_list_copy(ir, value.shape);
  rd_types coordinates = {0};
  for (int d = 0; d < shape.count; d++) {
    shape.items[d] += low.items[d] + high.items[d];
    RD_PUSH(ir->arena, &coordinates, mlirIndexTypeGet(ir->context));
  }
  if (rd_list_equal(shape, value.shape))
    return value;
  rd_attributes attributes =
      RD_ATTRIBUTES({"static_low", rd_integers_attribute(ir, low)},
                    {"static_high", rd_integers_attribute(ir, high)},
                    {"operandSegmentSizes", rd_segments_attribute(ir, RD_INTEGERS(1, 0, 0))});
  rd_hlo_value padded =
      rd_hlo_build(hlo,
                   (rd_op_spec){.name = "tensor.pad",
                                .operands = RD_VALUES(rd_hlo_tensor_of(hlo, value)),
                                .attributes = attributes,
                                .region_count = 1},
                   shape, value.element);
  rd_builder body =
      rd_at_end(ir, rd_add_block(rd_producer(padded.value), 0, coordinates), hlo->at.location);
  rd_build(&body, (rd_op_spec){.name = "tensor.yield", .operands = RD_VALUES(filler.value)});
  return padded;
}

rd_integers rd_hlo_padded_shape(rd_hlo *hlo, rd_integers shape, rd_hlo_padding padding) {
  rd_integers padded = rd_list_copy(hlo->ir, shape), largest = rd_list_copy(hlo->ir, shape);
  for (int d = 0; d < shape.count; d++) {
    int64_t gap = shape.items[d] > 0 ? padding.interior.items[d] : 0;
    int64_t spread_extent = rd_list_product(RD_INTEGERS(shape.items[d], gap + 1));
    int64_t low = padding.low.items[d], high = padding.high.items[d];
    padded.items[d] = low + spread_extent - gap + high;
    largest.items[d] = spread_extent < 0 ? -1 : rd_max(low, 0) + spread_extent + rd_max(high, 0);
  }
  rd_hlo_require(hlo, rd_list_product(padded) >= 0 && rd_list_product(largest) >= 0,
                 "pads a dimension to a negative or too large extent");
  return padded;
}

rd_hlo_value rd_hlo_pad(rd_hlo *hlo, rd_hlo_value value, rd_hlo_scalar filler,
                        rd_hlo_padding padding) {
  rd_integers shape = rd_hlo_padded_shape(hlo, value.shape, padding);
  if (hlo->failed)
    return value;
  if (rd_list_product(value.shape) == 0 || rd_list_product(shape) == 0)
    return rd_hlo_uniform(filler, shape);
  rd_hlo_padding added = rd_hlo_no_padding(hlo->ir, shape.count);
  rd_integers starts = rd_list_filled(hlo->ir, shape.count, 0);
  for (int d = 0; d < shape.count; d++) {
    int64_t gap = value.shape.items[d] > 1 ? padding.interior.items[d] : 0;
    /* What goes in front of each cell need not shift the rest across the blocks. */
    int64_t low = rd_max(padding.low.items[d], 0), before = low % (gap + 1);
    if (gap > 0)
      value = spread(hlo, value, filler, d, gap, before);
    added.low.items[d] = low - before;
    added.high.items[d] = rd_max(padding.high.items[d] - (gap - before), 0);
    starts.items[d] = rd_max(-padding.low.items[d], 0);
  }
  return rd_hlo_box(hlo, extend(hlo, value, filler, added.low, added.high), starts, shape);
}

void rd_hlo_lower_pad(rd_hlo *hlo, rd_hlo_values operands, rd_hlo_value *results) {
  rd_hlo_value value = operands.items[0];
  int rank = value.shape.count;
  rd_hlo_padding padding;
  padding.low = rd_hlo_integers(hlo, "edge_padding_low", rank, RD_HLO_ANY_SIGN);
  padding.high = rd_hlo_integers(hlo, "edge_padding_high", rank, RD_HLO_ANY_SIGN);
  padding.interior = rd_hlo_integers(hlo, "interior_padding", rank, 0);
  rd_hlo_scalar filler = rd_hlo_scalar_of(hlo, operands.items[1]);
  rd_hlo_require(hlo, mlirTypeEqual(filler.type, value.element),
                 "needs a padding value of its operand's element type");
  if (!hlo->failed)
    *results = rd_hlo_pad(hlo, value, filler, padding);
}

rd_hlo_value rd_hlo_concatenate(rd_hlo *hlo, rd_values pieces, int dim, rd_integers shape,
                                MlirType element) {
  rd_attributes attributes = RD_ATTRIBUTES({"dim", rd_i64_attribute(hlo->ir, dim)});
  return rd_hlo_build(
      hlo, (rd_op_spec){.name = "tensor.concat", .operands = pieces, .attributes = attributes},
      shape, element);
}

static bool check_pieces(rd_hlo *hlo, rd_hlo_values pieces, rd_hlo_value whole, int dim) {
  int64_t length = 0;
  for (int i = 0; i < pieces.count && !hlo->failed; i++) {
    rd_hlo_value piece = pieces.items[i];
    int64_t extent = piece.shape.count > dim ? piece.shape.items[dim] : 0;
    rd_hlo_require(hlo,
                   mlirTypeEqual(piece.element, whole.element) &&
                       rd_list_equal(piece.shape, rd_list_splice(hlo->ir, whole.shape, dim,
                                                                 RD_INTEGERS(extent))) &&
                       rd_add(length, extent, &length),
                   "needs operands that differ from its result only along dimension %d", dim);
  }
  return !hlo->failed && rd_hlo_require(hlo, length == whole.shape.items[dim],
                                        "needs operands whose extents add up to its result's");
}

void rd_hlo_lower_concatenate(rd_hlo *hlo, rd_hlo_values operands, rd_hlo_value *results) {
  int dim = rd_hlo_dimension(hlo, "dimension", results->shape.count);
  if (!check_pieces(hlo, operands, *results, dim))
    return;
  bool uniform = true;
  for (int i = 0; i < operands.count; i++)
    uniform &=
        operands.items[i].uniform && mlirValueEqual(operands.items[i].value, operands.items->value);
  if (uniform) {
    results->value = operands.items->value;
    results->uniform = true;
    return;
  }
  rd_values pieces = {0};
  for (int i = 0; i < operands.count; i++)
    if (operands.items[i].shape.items[dim] > 0)
      RD_PUSH(hlo->ir->arena, &pieces, rd_hlo_tensor_of(hlo, operands.items[i]));
  *results = rd_hlo_concatenate(hlo, pieces, dim, results->shape, results->element);
}
