/* Slices that move with a loop's counter become one slice that covers them all. */
#include <math.h>

#include "import/loops/wide.h"
#include "redist/layout.h"

typedef struct {
  rd_mixed offset, size, stride;
} range;
typedef RD_VECTOR(range) ranges;

static rd_sum sum_of(rd_ir *ir, rd_mixed mixed) {
  return mlirValueIsNull(mixed.value) ? (rd_sum){.constant = mixed.constant}
                                      : rd_sum_of(ir, mixed.value);
}

bool rd_same_box(rd_ir *ir, MlirOperation a, MlirOperation b) {
  rd_slice x = rd_slice_of(ir, a), y = rd_slice_of(ir, b);
  bool same = x.dim_count == y.dim_count;
  for (int d = 0; same && d < x.dim_count; d++)
    same = rd_sums_equal(ir, sum_of(ir, x.offsets[d]), sum_of(ir, y.offsets[d])) &&
           rd_sums_equal(ir, sum_of(ir, x.sizes[d]), sum_of(ir, y.sizes[d])) &&
           rd_sums_equal(ir, sum_of(ir, x.strides[d]), sum_of(ir, y.strides[d]));
  return same;
}

static bool is_fixed(const rd_untiler *u, range r) {
  return !rd_varies(&u->trips, r.offset.value) && !rd_varies(&u->trips, r.size.value) &&
         !rd_varies(&u->trips, r.stride.value);
}

/* The one range that moves. It starts `scale` lengths later on each trip even if its offset is
 * fixed. Completes `piece`, which has its kind and its dimension. */
static bool widen_range(rd_untiler *u, range *r, int64_t scale, rd_wide *piece) {
  int64_t advance, stride = r->stride.constant, sizes;
  if (!rd_advances_by(&u->trips, sum_of(u->ir, r->offset), &advance) || scale + advance <= 0)
    return false;
  scale += advance;
  if (piece->kind == RD_WIDE_STACK) {
    *r = (range){r->offset, u->count, {.constant = scale}};
    return rd_is_even(u);
  }
  if (stride <= 0 || scale % stride != 0 ||
      !rd_is_in_sizes(&u->trips, sum_of(u->ir, r->size), &sizes, &piece->halo))
    return false;
  piece->scale = scale / stride;
  if (!rd_is_even(u))
    return sizes == piece->scale;
  if (mlirShapedTypeIsDynamicDim(piece->tile, piece->dim))
    return false;
  r->size = rd_build_covered(u, piece->halo, piece->scale);
  piece->halo -= piece->scale;
  return true;
}

/* The ranges of the wide slice of `holder`, and what kind of wide value lies in them. */
static bool widen_box(rd_untiler *u, MlirOperation op, rd_wide holder, rd_wide *piece,
                      ranges *box) {
  rd_slice slice = rd_slice_of(u->ir, op);
  rd_integers kept = rd_slice_kept_dims(u->ir, &slice, piece->tile);
  piece->kind = RD_WIDE_SAME;
  for (int d = 0, kept_count = 0; d <= slice.dim_count; d++) {
    if (holder.kind == RD_WIDE_STACK && d == holder.dim) {
      RD_PUSH(u->ir->arena, box, (range){.size = u->count, .stride = {.constant = 1}});
      piece->kind = RD_WIDE_STACK;
      piece->dim = kept_count;
    }
    if (d == slice.dim_count)
      break;
    range r = {slice.offsets[d], slice.sizes[d], slice.strides[d]};
    bool is_tiled = holder.kind == RD_WIDE_STRIP && d == holder.dim;
    if (is_tiled || !is_fixed(u, r)) {
      if (piece->kind != RD_WIDE_SAME || holder.kind == RD_WIDE_STACK)
        return false;
      piece->kind = kept.items[d] < 0 ? RD_WIDE_STACK : RD_WIDE_STRIP;
      piece->dim = kept_count;
      if (!widen_range(u, &r, is_tiled ? holder.scale : 0, piece))
        return false;
    }
    RD_PUSH(u->ir->arena, box, r);
    kept_count += kept.items[d] >= 0;
  }
  if (holder.kind == RD_WIDE_SAME || holder.kind == RD_WIDE_WRITTEN)
    u->largest_sliced =
        fmax(u->largest_sliced, fmax(rd_wide_cells(u, holder), rd_wide_cells(u, *piece)));
  return piece->kind != RD_WIDE_SAME;
}

static MlirValue build_slice(rd_untiler *u, rd_values tensors, ranges box, MlirType type) {
  static const char *const names[] = {"static_offsets", "static_sizes", "static_strides"};
  rd_ir *ir = u->ir;
  rd_op_spec spec = {.name = tensors.count == 1 ? "tensor.extract_slice" : "tensor.insert_slice",
                     .results = RD_TYPES(type)};
  rd_integers segments = {0};
  for (int i = 0; i < tensors.count; i++) {
    RD_PUSH(ir->arena, &spec.operands, tensors.items[i]);
    RD_PUSH(ir->arena, &segments, 1);
  }
  for (size_t list = 0; list < RD_COUNT(names); list++) {
    rd_integers constants = {0};
    int before = spec.operands.count;
    for (int d = 0; d < box.count; d++) {
      rd_mixed mixed =
          (rd_mixed[]){box.items[d].offset, box.items[d].size, box.items[d].stride}[list];
      RD_PUSH(ir->arena, &constants,
              mlirValueIsNull(mixed.value) ? mixed.constant : REDIST_DYNAMIC);
      if (!mlirValueIsNull(mixed.value))
        RD_PUSH(ir->arena, &spec.operands, mixed.value);
    }
    RD_PUSH(ir->arena, &segments, spec.operands.count - before);
    RD_PUSH(ir->arena, &spec.attributes,
            (rd_named){names[list], rd_integers_attribute(ir, constants)});
  }
  RD_PUSH(ir->arena, &spec.attributes,
          (rd_named){"operandSegmentSizes", rd_segments_attribute(ir, segments)});
  return rd_result(rd_build(&u->at, spec), 0);
}

bool rd_widen_extract_slice(rd_untiler *u, MlirOperation op) {
  rd_wide source = rd_wide_of(u, rd_operand(op, 0));
  rd_wide piece = {.tile = mlirValueGetType(rd_result(op, 0))};
  ranges box = {0};
  /* A trip finds its own tile as it was before the loop, but not the tiles of others. */
  if (source.kind > RD_WIDE_WRITTEN ||
      (source.kind == RD_WIDE_WRITTEN && !rd_same_box(u->ir, op, source.writer)) ||
      !widen_box(u, op, source, &piece, &box))
    return false;
  piece.value = build_slice(u, RD_VALUES(source.value), box, rd_wide_type(u, piece));
  rd_set_wide(u, rd_result(op, 0), piece);
  return true;
}

/* Neighbouring trips share the cells of a halo, so each must write the whole of its tile. */
static bool spans_strip(rd_wide into, rd_wide piece, ranges box) {
  return piece.kind == RD_WIDE_STRIP && piece.scale == into.scale && piece.halo == into.halo &&
         box.items[into.dim].offset.constant == 0;
}

bool rd_widen_insert_slice(rd_untiler *u, MlirOperation op) {
  rd_wide source = rd_wide_of(u, rd_operand(op, 0)), into = rd_wide_of(u, rd_operand(op, 1));
  rd_wide piece = {.tile = source.tile};
  ranges box = {0};
  if (into.kind == RD_WIDE_WRITTEN) {
    if (!mlirOperationEqual(op, into.writer) || !widen_box(u, op, into, &piece, &box) ||
        piece.halo != 0)
      return false;
  } else if (into.kind != RD_WIDE_STRIP || !widen_box(u, op, into, &piece, &box) ||
             !spans_strip(into, piece, box)) {
    box.count = 0;
    if (!rd_stack(u, &into) || !widen_box(u, op, into, &piece, &box))
      return false;
  }
  if (!rd_convert_wide(u, &source, piece))
    return false;
  into.value =
      build_slice(u, RD_VALUES(source.value, into.value), box, mlirValueGetType(into.value));
  if (into.kind == RD_WIDE_WRITTEN)
    into.kind = RD_WIDE_UNUSABLE;
  rd_set_wide(u, rd_result(op, 0), into);
  return true;
}
