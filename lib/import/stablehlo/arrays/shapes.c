/* Ops that make a tensor from nothing, or rearrange all the cells of one. */
#include "import/stablehlo/arrays/arrays.h"
#include "import/stablehlo/base/attributes.h"
#include "import/stablehlo/base/lists.h"
#include "import/stablehlo/base/nest.h"
#include "import/stablehlo/walk/ops.h"
#include "ir/resources.h"

static MlirValue build_constant(rd_hlo *hlo, MlirAttribute cell, MlirType element) {
  if (mlirTypeIsAComplex(element))
    return rd_result(rd_build(&hlo->at, (rd_op_spec){.name = "complex.constant",
                                                     .results = RD_TYPES(element),
                                                     .attributes = RD_ATTRIBUTES({"value", cell})}),
                     0);
  if (mlirTypeIsAFloat(element) || mlirIntegerTypeIsSignless(element))
    return rd_build_constant(&hlo->at, cell);
  return rd_build_integer(&hlo->at, rd_hlo_signless(element),
                          mlirIntegerTypeIsUnsigned(element)
                              ? (int64_t)mlirIntegerAttrGetValueUInt(cell)
                              : mlirIntegerAttrGetValueSInt(cell));
}

rd_hlo_scalar rd_hlo_constant(rd_hlo *hlo, MlirAttribute cell, MlirType element) {
  return (rd_hlo_scalar){build_constant(hlo, cell, element), element};
}

static MlirAttribute signless_elements(MlirAttribute elements) {
  MlirType type = mlirAttributeGetType(elements), signless = rd_hlo_signless(type);
  if (mlirTypeEqual(type, signless))
    return elements;
  size_t bytes = (size_t)mlirElementsAttrGetNumElements(elements) *
                 (size_t)((rd_hlo_width(rd_element_type(type)) + 7) / 8);
  return mlirDenseElementsAttrRawBufferGet(signless, bytes,
                                           mlirDenseElementsAttrGetRawData(elements));
}

void rd_hlo_lower_constant(rd_hlo *hlo, rd_hlo_values operands, rd_hlo_value *results) {
  (void)operands;
  MlirAttribute elements = rd_attribute(hlo->op, "value");
  MlirType type = mlirValueGetType(rd_result(hlo->op, 0));
  if (!mlirAttributeIsNull(elements) && mlirAttributeIsADenseResourceElements(elements)) {
    elements = rd_read_resource(hlo->ir, hlo->op, elements);
    hlo->failed |= mlirAttributeIsNull(elements);
  }
  /* The import of `tensor` ops scatters it into zeros. */
  if (!mlirAttributeIsNull(elements) && mlirAttributeIsASparseElements(elements) &&
      mlirTypeEqual(mlirAttributeGetType(elements), rd_hlo_signless(type))) {
    *results = rd_hlo_wrap(hlo, rd_build_constant(&hlo->at, elements), type);
    return;
  }
  if (!rd_hlo_require(hlo,
                      !mlirAttributeIsNull(elements) && mlirAttributeIsADenseElements(elements) &&
                          mlirTypeEqual(mlirAttributeGetType(elements), type),
                      "needs a dense 'value' of its result's type"))
    return;
  *results = rd_hlo_wrap(
      hlo,
      mlirDenseElementsAttrIsSplat(elements)
          ? build_constant(hlo, mlirDenseElementsAttrGetSplatValue(elements), results->element)
          : rd_build_constant(&hlo->at, signless_elements(elements)),
      type);
}

rd_hlo_value rd_hlo_iota(rd_hlo *hlo, rd_integers shape, MlirType element, rd_integers strides) {
  rd_hlo_nest nest = rd_hlo_parallel_nest(hlo, shape, element);
  rd_hlo_enter(&nest);
  rd_hlo_scalar sum = rd_hlo_i64(hlo, 0);
  for (int d = 0; d < shape.count; d++) {
    if (strides.items[d] == 0)
      continue;
    rd_hlo_scalar coordinate = rd_hlo_iteration(hlo, d);
    sum = RD_HLO_EVALUATE(hlo, "a + b * c", sum, coordinate, rd_hlo_i64(hlo, strides.items[d]));
  }
  sum = rd_hlo_convert(hlo, sum, element);
  return *rd_hlo_leave(&nest, &sum);
}

void rd_hlo_lower_iota(rd_hlo *hlo, rd_hlo_values operands, rd_hlo_value *results) {
  (void)operands;
  int dim = rd_hlo_dimension(hlo, "iota_dimension", results->shape.count);
  if (hlo->failed)
    return;
  rd_integers strides = rd_list_filled(hlo->ir, results->shape.count, 0);
  strides.items[dim] = 1;
  *results = rd_hlo_iota(hlo, results->shape, results->element, strides);
}

static rd_hlo_value uniform_as(rd_hlo *hlo, rd_hlo_value value, rd_integers shape) {
  return rd_hlo_uniform(rd_hlo_scalar_of(hlo, value), rd_list_copy(hlo->ir, shape));
}

rd_hlo_value rd_hlo_broadcast(rd_hlo *hlo, rd_hlo_value value, rd_integers shape,
                              rd_integers dims) {
  if (value.uniform)
    return uniform_as(hlo, value, shape);
  if (rd_list_equal(dims, rd_list_range(hlo->ir, 0, shape.count)))
    return value;
  rd_hlo_nest nest = rd_hlo_parallel_nest(hlo, shape, value.element);
  rd_hlo_read(&nest, value, dims);
  return *rd_hlo_leave(&nest, rd_hlo_enter(&nest));
}

rd_hlo_value rd_hlo_stretch(rd_hlo *hlo, rd_hlo_value value, rd_integers shape, rd_integers dims) {
  rd_hlo_require(hlo, dims.count == value.shape.count,
                 "needs a dimension of the result for each of its operand's");
  for (int d = 0; d < dims.count && !hlo->failed; d++)
    if (value.shape.items[d] != shape.items[dims.items[d]] &&
        rd_hlo_require(hlo, value.shape.items[d] == 1, "can only stretch an extent of 1"))
      dims.items[d] = -1;
  return hlo->failed ? value : rd_hlo_broadcast(hlo, value, shape, dims);
}

void rd_hlo_lower_broadcast_in_dim(rd_hlo *hlo, rd_hlo_values operands, rd_hlo_value *results) {
  *results = rd_hlo_stretch(hlo, operands.items[0], results->shape,
                            rd_hlo_dimensions(hlo, "broadcast_dimensions", results->shape.count));
}

void rd_hlo_lower_get_dimension_size(rd_hlo *hlo, rd_hlo_values operands, rd_hlo_value *results) {
  rd_integers shape = operands.items[0].shape;
  int dim = rd_hlo_dimension(hlo, "dimension", shape.count);
  if (!hlo->failed)
    *results = rd_hlo_uniform(
        rd_hlo_convert(hlo, rd_hlo_i64(hlo, shape.items[dim]), results->element), (rd_integers){0});
}

rd_hlo_value rd_hlo_transpose(rd_hlo *hlo, rd_hlo_value value, rd_integers permutation) {
  rd_ir *ir = hlo->ir;
  if (value.parts)
    return rd_hlo_transpose(hlo, *value.parts, rd_list_pick(ir, value.permutation, permutation));
  rd_hlo_value result = rd_hlo_broadcast(hlo, value, rd_list_pick(ir, value.shape, permutation),
                                         rd_list_places(ir, permutation.count, permutation));
  if (!mlirValueEqual(result.value, value.value)) {
    result.parts = RD_COPY(ir->arena, rd_hlo_value, &value, 1);
    result.permutation = permutation;
  }
  return result;
}

void rd_hlo_lower_transpose(rd_hlo *hlo, rd_hlo_values operands, rd_hlo_value *results) {
  int rank = operands.items[0].shape.count;
  rd_integers permutation = rd_hlo_dimensions(hlo, "permutation", rank);
  rd_hlo_require(hlo, permutation.count == rank, "needs a permutation of %d dimensions", rank);
  if (!hlo->failed)
    *results = rd_hlo_transpose(hlo, operands.items[0], permutation);
}

/* For a reshape that only adds or drops extents of 1: where each dimension goes. */
static bool match_dims(rd_ir *ir, rd_integers from, rd_integers to, rd_integers *dims) {
  *dims = rd_list_filled(ir, from.count, -1);
  for (int d = 0, next = 0; d < from.count; d++) {
    if (from.items[d] == 1)
      continue;
    while (next < to.count && to.items[next] == 1)
      next++;
    if (next == to.count || to.items[next] != from.items[d])
      return false;
    dims->items[d] = next++;
  }
  return true;
}

rd_hlo_value rd_hlo_reshape(rd_hlo *hlo, rd_hlo_value value, rd_integers shape) {
  if (rd_list_equal(value.shape, shape))
    return value;
  if (value.uniform)
    return uniform_as(hlo, value, shape);
  /* Unlike a reshape, a generic is fused with its neighbours and takes any layout. */
  rd_integers dims;
  if (match_dims(hlo->ir, value.shape, shape, &dims))
    return rd_hlo_broadcast(hlo, value, shape, dims);
  return rd_hlo_build(hlo,
                      (rd_op_spec){.name = "redist.reshape", .operands = RD_VALUES(value.value)},
                      shape, value.element);
}

rd_hlo_value rd_hlo_split_dim(rd_hlo *hlo, rd_hlo_value value, int dim, int64_t major) {
  rd_integers halves = RD_INTEGERS(major, value.shape.items[dim] / major);
  return rd_hlo_reshape(hlo, value, rd_list_splice(hlo->ir, value.shape, dim, halves));
}

rd_hlo_value rd_hlo_merge_dims(rd_hlo *hlo, rd_hlo_value value, int dim) {
  rd_integers shape = rd_list_splice(hlo->ir, value.shape, dim + 1, (rd_integers){0});
  shape.items[dim] *= value.shape.items[dim + 1];
  return rd_hlo_reshape(hlo, value, shape);
}

void rd_hlo_lower_reshape(rd_hlo *hlo, rd_hlo_values operands, rd_hlo_value *results) {
  if (rd_hlo_require(hlo,
                     rd_list_product(operands.items[0].shape) == rd_list_product(results->shape),
                     "must keep the number of elements"))
    *results = rd_hlo_reshape(hlo, operands.items[0], results->shape);
}

rd_hlo_value rd_hlo_reverse(rd_hlo *hlo, rd_hlo_value value, rd_integers dims) {
  if (value.uniform || dims.count == 0)
    return value;
  rd_hlo_nest nest = rd_hlo_parallel_nest(hlo, value.shape, value.element);
  rd_hlo_read(&nest, value, rd_list_range(hlo->ir, 0, value.shape.count));
  for (int i = 0; i < dims.count; i++) {
    int dim = (int)dims.items[i];
    if (value.shape.items[dim] > 1)
      rd_hlo_subscript(&nest, dim, RD_INTEGERS(dim), RD_INTEGERS(-1), value.shape.items[dim] - 1);
  }
  return *rd_hlo_leave(&nest, rd_hlo_enter(&nest));
}

void rd_hlo_lower_reverse(rd_hlo *hlo, rd_hlo_values operands, rd_hlo_value *results) {
  rd_integers dims = rd_hlo_dimensions(hlo, "dimensions", operands.items[0].shape.count);
  if (!hlo->failed)
    *results = rd_hlo_reverse(hlo, operands.items[0], dims);
}
