/* redist.insert. Between plain blocks, it copies the box that the two tiles have in common. */
#include "lower/build/tensors.h"
#include "lower/function/tile_calls.h"
#include "lower/function/types.h"
#include "lower/ops/indices.h"
#include "lower/ops/ops.h"
#include "redist/notation.h"

enum { INTO, SOURCE, OFFSETS };

static MlirValue build_clamped(rd_builder *builder, MlirValue value, MlirValue low,
                               MlirValue high) {
  return rd_build_binary(builder, "arith.minsi",
                         rd_build_binary(builder, "arith.maxsi", value, low), high);
}

static void add_common_stretch(rd_lowering *self, rd_builder *builder, MlirOperation op, int dim,
                               rd_slice *slices) {
  MlirValue origins[2], extents[2], zero = rd_build_index(builder, 0);
  for (int side = INTO; side <= SOURCE; side++) {
    const redist_layout *layout = rd_layout_of_tile(self, rd_operand(op, side));
    origins[side] = rd_build_origin(self, builder, layout, dim);
    extents[side] = rd_build_local_extent(self, builder, layout, dim);
  }
  /* An offset beyond every array misses as well, and overflows no sum. */
  rd_values limits =
      rd_build_indices(builder, RD_INTEGERS(-2 * REDIST_MAX_ELEMENTS, 2 * REDIST_MAX_ELEMENTS));
  MlirValue offset =
      build_clamped(builder, rd_operand(op, OFFSETS + dim), limits.items[0], limits.items[1]);
  MlirValue start =
      rd_build_binary(builder, "arith.addi", offset,
                      rd_build_binary(builder, "arith.subi", origins[SOURCE], origins[INTO]));
  MlirValue first = build_clamped(builder, start, zero, extents[INTO]);
  MlirValue end = build_clamped(
      builder, rd_build_binary(builder, "arith.addi", start, extents[SOURCE]), zero, extents[INTO]);
  MlirValue size = rd_build_binary(builder, "arith.subi", end, first);
  MlirValue skipped = build_clamped(builder, rd_build_binary(builder, "arith.subi", zero, start),
                                    zero, extents[SOURCE]);
  rd_slice_add(builder, &slices[INTO], first, size, 1);
  rd_slice_add(builder, &slices[SOURCE], skipped, size, 1);
}

static bool has_plain_blocks(rd_lowering *self, MlirValue tile) {
  const redist_layout *layout = rd_layout_of_tile(self, tile);
  for (int d = 0; d < layout->dim_count; d++)
    if (!rd_is_plain_block(&layout->dims[d]))
      return false;
  return layout->dim_count > 0 && !rd_is_row_of_bytes(self, mlirValueGetType(tile));
}

static rd_values build_call(rd_lowering *self, rd_builder *builder, MlirOperation op) {
  MlirValue into = rd_operand(op, INTO), source = rd_operand(op, SOURCE);
  rd_values numbers =
      rd_build_indices(builder, RD_INTEGERS(rd_layout_number(self, rd_layout_of_tile(self, source)),
                                            rd_layout_number(self, rd_layout_of_tile(self, into)),
                                            rd_element_of_value(self, into)->size));
  for (int i = OFFSETS; i < mlirOperationGetNumOperands(op); i++)
    RD_PUSH(self->ir->arena, &numbers, rd_operand(op, i));
  return rd_build_tile_call(
      self, builder,
      (rd_tile_call){"insert", numbers, .reads = RD_VALUES(source), .updates = RD_VALUES(into)});
}

void rd_lower_tile_insert(rd_lowering *self, MlirOperation op) {
  rd_builder at = rd_before(self->ir, op);
  MlirValue into = rd_operand(op, INTO), source = rd_operand(op, SOURCE), result;
  if (has_plain_blocks(self, into) && has_plain_blocks(self, source)) {
    rd_slice slices[2] = {0};
    for (int d = 0; d + OFFSETS < mlirOperationGetNumOperands(op); d++)
      add_common_stretch(self, &at, op, d, slices);
    result = rd_build_insert_slice(&at, rd_build_extract_slice(&at, source, slices[SOURCE], 0),
                                   into, slices[INTO]);
  } else {
    result = build_call(self, &at, op).items[0];
  }
  rd_replace(op, RD_VALUES(rd_build_as_tile(&at, result, mlirValueGetType(rd_result(op, 0)))));
}
