/* Sorting, and the largest k values. */
#include "import/stablehlo/arrays/arrays.h"
#include "import/stablehlo/base/attributes.h"
#include "import/stablehlo/base/lists.h"
#include "import/stablehlo/sorting/selection.h"
#include "import/stablehlo/walk/blocks.h"
#include "import/stablehlo/walk/combiner.h"
#include "import/stablehlo/walk/ops.h"
#include "support/checked.h"

static rd_hlo_helper begin_comparator(rd_hlo *hlo, rd_hlo_values inputs) {
  rd_types types = {0};
  for (int i = 0; i < 2 * inputs.count; i++)
    RD_PUSH(hlo->ir->arena, &types, inputs.items[i / 2].element);
  return rd_hlo_begin_helper(hlo, "precedes", types, rd_hlo_integer_type(hlo, 1));
}

/* From a block; without one, it puts the greatest values of the first input first. */
static MlirAttribute comparator_function(rd_hlo *hlo, rd_hlo_values inputs, MlirBlock body) {
  rd_hlo_helper helper = begin_comparator(hlo, inputs);
  return rd_hlo_end_helper(
      &helper, mlirBlockIsNull(body)
                   ? rd_hlo_evaluate(hlo, "total_order(a) > total_order(b)", helper.arguments, 2)
                   : *rd_hlo_call_scalar(hlo, body, helper.arguments, 2 * inputs.count, 1));
}

/* Replaces the values. */
static MlirOperation sort(rd_hlo *hlo, rd_hlo_values values, int dim, MlirAttribute comparator) {
  rd_ir *ir = hlo->ir;
  rd_values tensors = {0};
  for (int i = 0; i < values.count; i++)
    RD_PUSH(ir->arena, &tensors, rd_hlo_tensor_of(hlo, values.items[i]));
  MlirOperation op = rd_build(
      &hlo->at, (rd_op_spec){.name = "redist.sort",
                             .operands = tensors,
                             .results = rd_types_of(ir, tensors),
                             .attributes = RD_ATTRIBUTES({"dimension", rd_i64_attribute(ir, dim)},
                                                         {"comparator", comparator})});
  for (int i = 0; i < values.count; i++)
    values.items[i] = (rd_hlo_value){.value = rd_result(op, i),
                                     .shape = values.items[i].shape,
                                     .element = values.items[i].element};
  return op;
}

static rd_hlo_value places_along(rd_hlo *hlo, rd_integers shape, int dim, MlirType element) {
  rd_integers strides = rd_list_filled(hlo->ir, shape.count, 0);
  strides.items[dim] = 1;
  return rd_hlo_iota(hlo, shape, element, strides);
}

static bool check_inputs(rd_hlo *hlo, rd_hlo_values inputs) {
  for (int i = 0; i < inputs.count; i++)
    rd_hlo_require(hlo, rd_list_equal(inputs.items[i].shape, inputs.items[0].shape),
                   "needs inputs of one shape");
  return !hlo->failed;
}

void rd_hlo_lower_sort(rd_hlo *hlo, rd_hlo_values operands, rd_hlo_value *results) {
  int rank = operands.items[0].shape.count;
  int64_t dim = rd_integer_of(rd_attribute(hlo->op, "dimension"), -1);
  rd_hlo_require(hlo, dim >= -rank && dim < rank, "has a 'dimension' that is out of range");
  MlirBlock body = rd_hlo_region(hlo, hlo->op, 0);
  if (!check_inputs(hlo, operands))
    return;
  sort(hlo, operands, (int)rd_modulo(dim, rank), comparator_function(hlo, operands, body));
  rd_hlo_lower_identity(hlo, operands, results);
}

static void keep_first(rd_hlo *hlo, rd_hlo_values values, int dim, int64_t k,
                       MlirAttribute comparator) {
  rd_set_attribute(sort(hlo, values, dim, comparator), "needed", rd_i64_attribute(hlo->ir, k));
  for (int i = 0; i < values.count; i++)
    values.items[i] = rd_hlo_slice_dim(hlo, values.items[i], dim, 0, k);
}

/* A long dimension is first cut into a block for each device. If it is split, only each block's
 * best k then travel; the sorts are stable, so ties fall as they would in one sort. */
static void top_k(rd_hlo *hlo, rd_hlo_values values, int dim, int64_t k, MlirBlock order,
                  rd_hlo_value *results) {
  int64_t extent = values.items[0].shape.items[dim], blocks = rd_gcd(extent, hlo->device_count);
  if (!rd_hlo_require(hlo, k <= extent, "asks for more values than there are"))
    return;
  MlirAttribute comparator = comparator_function(hlo, values, order);
  if (blocks > 1 && 2 * k < extent / blocks) {
    for (int i = 0; i < values.count; i++)
      values.items[i] = rd_hlo_split_dim(hlo, values.items[i], dim, blocks);
    keep_first(hlo, values, dim + 1, k, comparator);
    for (int i = 0; i < values.count; i++)
      values.items[i] = rd_hlo_merge_dims(hlo, values.items[i], dim);
  }
  keep_first(hlo, values, dim, k, comparator);
  rd_hlo_lower_identity(hlo, values, results);
}

void rd_hlo_lower_top_k(rd_hlo *hlo, rd_hlo_values operands, rd_hlo_value *results) {
  rd_hlo_value value = operands.items[0];
  int last = value.shape.count - 1;
  int64_t k = rd_op_is(hlo->op, "chlo.top_k") ? rd_hlo_integer(hlo, "k", 0)
                                              : rd_integer_of(rd_hlo_setting(hlo, "k"), -1);
  rd_hlo_require(hlo, rd_integer_of(rd_hlo_setting(hlo, "largest"), 1) != 0,
                 "is not supported with 'largest = false'");
  rd_hlo_require(hlo, k > 0 && last >= 0, "needs a 'k' and an operand of rank 1 or more");
  if (hlo->failed)
    return;
  if (rd_hlo_has_few_top_values(value, k)) {
    rd_hlo_select_top_values(hlo, value, k, results);
    return;
  }
  rd_hlo_value places = places_along(hlo, value.shape, last, results[1].element);
  top_k(hlo, RD_HLO_VALUES(value, places), last, k, (MlirBlock){NULL}, results);
}

/* The exact answer meets any recall target. */
void rd_hlo_lower_approx_top_k(rd_hlo *hlo, rd_hlo_values operands, rd_hlo_value *results) {
  rd_hlo_values inputs = {operands.items, 2, 0};
  int64_t dim = rd_integer_of(rd_hlo_setting(hlo, "reduction_dim"), -1);
  MlirAttribute called = rd_attribute(hlo->op, "called_computations");
  if (!rd_hlo_require(hlo,
                      dim >= 0 && dim < inputs.items[0].shape.count && dim < results->shape.count &&
                          !mlirAttributeIsNull(called) && mlirAttributeIsAArray(called) &&
                          mlirArrayAttrGetNumElements(called) == 1,
                      "needs a 'reduction_dim' and one comparator for ApproxTopK"))
    return;
  MlirBlock order = rd_hlo_callee(hlo, mlirArrayAttrGetElement(called, 0));
  if (check_inputs(hlo, inputs))
    top_k(hlo, inputs, (int)dim, results->shape.items[dim], order, results);
}
