/* Wide values, and the changes between their kinds. */
#include "import/loops/wide.h"

#include <mlir-c/AffineMap.h>

#include "redist/layout.h"
#include "support/checked.h"

static const double unknown_extent = 65536;

rd_wide rd_wide_of(const rd_untiler *u, MlirValue value) {
  const rd_wide *known = rd_map_get(&u->wide, value.ptr);
  if (known)
    return *known;
  return (rd_wide){.kind = rd_varies(&u->trips, value) ? RD_WIDE_UNUSABLE : RD_WIDE_SAME,
                   .value = value,
                   .tile = mlirValueGetType(value)};
}

void rd_set_wide(rd_untiler *u, MlirValue old, rd_wide wide) {
  rd_map_put(&u->wide, wide.value.ptr, RD_COPY(u->ir->arena, rd_wide, &wide, 1));
  rd_map_put(&u->trips.varying, wide.value.ptr, wide.value.ptr);
  if (!mlirValueEqual(old, wide.value))
    mlirValueReplaceAllUsesOfWith(old, wide.value);
}

static int64_t covered(const rd_untiler *u, int64_t size, int64_t scale) {
  return size == REDIST_DYNAMIC || u->count.constant == REDIST_DYNAMIC
             ? REDIST_DYNAMIC
             : rd_capped_sum(size, rd_capped_product(scale, u->count.constant - 1));
}

rd_mixed rd_build_covered(rd_untiler *u, int64_t size, int64_t scale) {
  rd_mixed extent = {.constant = covered(u, size, scale)};
  if (extent.constant == REDIST_DYNAMIC)
    extent.value = rd_build_sum(&u->at, rd_sum_add(u->ir, (rd_sum){.constant = size - scale}, scale,
                                                   rd_sum_of(u->ir, u->count.value)));
  return extent;
}

/* The wide value's dimension for one of the tile's. */
static int wide_dim(rd_wide wide, int dim) {
  return dim + (wide.kind == RD_WIDE_STACK && dim >= wide.dim);
}

MlirType rd_wide_type(const rd_untiler *u, rd_wide wide) {
  rd_integers tile = rd_shape(u->ir, wide.tile), shape = {0};
  for (int d = 0; d <= tile.count; d++) {
    if (wide.kind == RD_WIDE_STACK && d == wide.dim)
      RD_PUSH(u->ir->arena, &shape, u->count.constant);
    if (d < tile.count)
      RD_PUSH(u->ir->arena, &shape,
              wide.kind == RD_WIDE_STRIP && d == wide.dim ? covered(u, tile.items[d], wide.scale)
                                                          : tile.items[d]);
  }
  return rd_tensor_type(shape, rd_element_type(wide.tile));
}

double rd_wide_cells(const rd_untiler *u, rd_wide wide) {
  rd_integers shape = rd_shape(u->ir, rd_wide_type(u, wide));
  if (wide.kind == RD_WIDE_STRIP && !rd_is_even(u) && u->trips.total.terms.count == 0)
    shape.items[wide.dim] = rd_capped_product(wide.scale, rd_max(u->trips.total.constant, 0));
  double cells = 1;
  for (int d = 0; d < shape.count; d++)
    cells *= shape.items[d] == REDIST_DYNAMIC ? unknown_extent : (double)shape.items[d];
  return cells;
}

/* The scalar in every cell of a fill; null for any other value. */
static MlirValue filler_of(MlirValue tensor) {
  MlirOperation fill = rd_producer(tensor);
  if (!rd_op_is(fill, "linalg.generic") || mlirOperationGetNumResults(fill) != 1)
    return (MlirValue){NULL};
  MlirBlock body = rd_body(fill, 0);
  MlirValue cell = rd_operand(mlirBlockGetTerminator(body), 0);
  if (!mlirBlockEqual(rd_defining_block(cell), body))
    return cell;
  if (!mlirValueIsABlockArgument(cell))
    return (MlirValue){NULL};
  cell = rd_operand(fill, (int)mlirBlockArgumentGetArgNumber(cell));
  return rd_is_tensor(cell) ? (MlirValue){NULL} : cell;
}

static MlirValue unsliced(MlirValue tensor) {
  while (rd_op_is(rd_producer(tensor), "tensor.extract_slice"))
    tensor = rd_operand(rd_producer(tensor), 0);
  return tensor;
}

/* Whether each loop of a generic with one result has a dimension of that result to itself. */
static bool writes_every_cell(MlirValue result) {
  MlirAttribute maps = rd_attribute(rd_producer(result), "indexing_maps");
  return mlirAffineMapIsPermutation(mlirAffineMapAttrGetValue(
      mlirArrayAttrGetElement(maps, mlirArrayAttrGetNumElements(maps) - 1)));
}

static bool is_splat(MlirValue tensor) {
  MlirOperation constant = rd_producer(tensor);
  return rd_op_is(constant, "arith.constant") &&
         mlirAttributeIsADenseElements(rd_attribute(constant, "value")) &&
         mlirDenseElementsAttrIsSplat(rd_attribute(constant, "value"));
}

bool rd_is_uniform(rd_wide wide) {
  MlirValue tensor = unsliced(wide.value);
  return wide.kind == RD_WIDE_SAME &&
         (rd_op_is(rd_producer(tensor), "tensor.empty") || is_splat(tensor) ||
          (!mlirValueIsNull(filler_of(tensor)) && writes_every_cell(tensor)));
}

/* The unknown extents of `to`, where `from` is not a strip. */
static rd_values build_sizes(rd_untiler *u, rd_wide from, rd_wide to) {
  rd_integers tile = rd_shape(u->ir, from.tile);
  rd_values sizes = {0};
  bool is_counted = u->count.constant == REDIST_DYNAMIC;
  for (int d = 0; d <= tile.count; d++) {
    if (is_counted && d == to.dim)
      RD_PUSH(u->ir->arena, &sizes,
              to.kind == RD_WIDE_STACK ? u->count.value
                                       : rd_build_covered(u, tile.items[d], to.scale).value);
    if (d < tile.count && tile.items[d] == REDIST_DYNAMIC)
      RD_PUSH(u->ir->arena, &sizes, rd_build_dim(&u->at, from.value, wide_dim(from, d)));
  }
  return sizes;
}

static MlirValue refill(rd_untiler *u, rd_wide from, rd_wide to) {
  MlirValue tensor = unsliced(from.value), filler = filler_of(tensor);
  if (is_splat(tensor)) {
    rd_values origin = {0};
    for (int d = 0; d < mlirShapedTypeGetRank(mlirValueGetType(tensor)); d++)
      RD_PUSH(u->ir->arena, &origin, rd_build_index(&u->at, 0));
    filler = rd_build_lookup(&u->at, tensor, origin);
  }
  MlirValue empty =
      rd_build_value(&u->at, "tensor.empty", rd_wide_type(u, to), build_sizes(u, from, to));
  return mlirValueIsNull(filler) ? empty : rd_build_fill(&u->at, empty, filler);
}

/* A broadcast or a transpose. */
static MlirValue restack(rd_untiler *u, rd_wide from, rd_wide to) {
  int rank = (int)mlirShapedTypeGetRank(from.tile);
  rd_integers loops = rd_shape(u->ir, mlirValueGetType(from.value));
  if (from.kind == RD_WIDE_STACK)
    loops.items[from.dim] = to.dim;
  for (int d = 0; d < rank; d++)
    loops.items[wide_dim(from, d)] = wide_dim(to, d);
  return rd_build_copy(&u->at, rd_wide_type(u, to), build_sizes(u, from, to),
                       rd_access_loops(u->ir, from.value, rank + 1, loops));
}

/* Whether the strip is a stack with two dimensions merged. */
static bool is_merged_stack(const rd_untiler *u, rd_wide strip) {
  return strip.halo == 0 && (u->count.constant != REDIST_DYNAMIC || strip.scale == 1);
}

bool rd_stack(rd_untiler *u, rd_wide *wide) {
  if (wide->kind == RD_WIDE_SAME)
    return rd_convert_wide(u, wide, (rd_wide){.kind = RD_WIDE_STACK});
  if (wide->kind == RD_WIDE_STRIP && rd_is_even(u) && is_merged_stack(u, *wide)) {
    wide->kind = RD_WIDE_STACK;
    wide->value = rd_build_reshaped(&u->at, wide->value, rd_wide_type(u, *wide));
  }
  return wide->kind == RD_WIDE_STACK;
}

bool rd_convert_wide(rd_untiler *u, rd_wide *wide, rd_wide wanted) {
  bool to_strip = wanted.kind == RD_WIDE_STRIP;
  if (wide->kind == wanted.kind && wide->dim == wanted.dim &&
      (!to_strip || (wide->scale == wanted.scale && wide->halo == wanted.halo)))
    return true;
  wanted.tile = wide->tile;
  if (!rd_is_even(u) || (to_strip && mlirShapedTypeIsDynamicDim(wide->tile, wanted.dim)))
    return false;
  if (rd_is_uniform(*wide)) {
    wanted.value = refill(u, *wide, wanted);
  } else if (to_strip) {
    if (!is_merged_stack(u, wanted) ||
        !rd_convert_wide(u, wide, (rd_wide){.kind = RD_WIDE_STACK, .dim = wanted.dim}))
      return false;
    wanted.value = rd_build_reshaped(&u->at, wide->value, rd_wide_type(u, wanted));
  } else if (wide->kind == RD_WIDE_SAME || rd_stack(u, wide)) {
    bool is_placed = wide->kind == RD_WIDE_STACK && wide->dim == wanted.dim;
    wanted.value = is_placed ? wide->value : restack(u, *wide, wanted);
  } else {
    return false;
  }
  *wide = wanted;
  return true;
}
