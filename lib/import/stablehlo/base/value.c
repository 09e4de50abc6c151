/* Moves between the forms of a lowered value. Uniform tensors stay scalars for as long as they
 * can, so constants and loop counters take no part in propagation. */
#include "import/stablehlo/base/value.h"

#include "import/stablehlo/base/lists.h"
#include "import/stablehlo/base/nest.h"

bool rd_hlo_require(rd_hlo *hlo, bool holds, const char *format, ...) {
  if (holds || hlo->failed)
    return holds;
  rd_text message = {.arena = hlo->ir->arena};
  va_list values;
  va_start(values, format);
  rd_text_vprintf(&message, format, values);
  va_end(values);
  hlo->failed = true;
  return rd_op_error(hlo->ir, hlo->op, "'%s' %s", rd_op_name(hlo->ir, hlo->op),
                     rd_text_string(&message));
}

MlirType rd_hlo_signless(MlirType type) {
  if (mlirTypeIsAInteger(type))
    return mlirIntegerTypeGet(mlirTypeGetContext(type), mlirIntegerTypeGetWidth(type));
  if (!mlirTypeIsARankedTensor(type))
    return type;
  int64_t shape[REDIST_MAX_DIMS];
  int rank = (int)mlirShapedTypeGetRank(type);
  if (rank > REDIST_MAX_DIMS)
    return type;
  for (int d = 0; d < rank; d++)
    shape[d] = mlirShapedTypeGetDimSize(type, d);
  return mlirRankedTensorTypeGet(rank, shape, rd_hlo_signless(rd_element_type(type)),
                                 mlirRankedTensorTypeGetEncoding(type));
}

rd_hlo_value rd_hlo_wrap(rd_hlo *hlo, MlirValue value, MlirType type) {
  return (rd_hlo_value){.value = value,
                        .uniform = !rd_is_tensor(value),
                        .shape = rd_shape(hlo->ir, type),
                        .element = rd_element_type(type)};
}

rd_hlo_value rd_hlo_uniform(rd_hlo_scalar scalar, rd_integers shape) {
  return (rd_hlo_value){
      .value = scalar.value, .uniform = true, .shape = shape, .element = scalar.type};
}

bool rd_hlo_relabel(rd_hlo_value *value, MlirType element) {
  if (!mlirTypeEqual(rd_hlo_signless(value->element), rd_hlo_signless(element)))
    return false;
  *value = (rd_hlo_value){value->value, value->uniform, value->shape, .element = element};
  return true;
}

bool rd_hlo_has_type(rd_hlo *hlo, rd_hlo_value value, MlirType type) {
  return mlirTypeEqual(value.element, rd_element_type(type)) &&
         rd_list_equal(value.shape, rd_shape(hlo->ir, type));
}

MlirValue rd_hlo_tensor_of(rd_hlo *hlo, rd_hlo_value value) {
  if (!value.uniform)
    return value.value;
  rd_hlo_nest nest = rd_hlo_parallel_nest(hlo, value.shape, value.element);
  rd_hlo_enter(&nest);
  return rd_hlo_leave(&nest, &(rd_hlo_scalar){value.value, value.element})->value;
}

rd_hlo_scalar rd_hlo_scalar_of(rd_hlo *hlo, rd_hlo_value value) {
  if (value.uniform)
    return (rd_hlo_scalar){value.value, value.element};
  rd_hlo_require(hlo, value.shape.count == 0, "needs a tensor of rank 0 where it has rank %d",
                 value.shape.count);
  return (rd_hlo_scalar){rd_build_value(&hlo->at, "tensor.extract", rd_hlo_signless(value.element),
                                        RD_VALUES(value.value)),
                         value.element};
}

rd_hlo_value rd_hlo_build(rd_hlo *hlo, rd_op_spec spec, rd_integers shape, MlirType element) {
  MlirType type = rd_tensor_type(shape, rd_hlo_signless(element));
  spec.results = (rd_types){&type, 1, 0};
  return (rd_hlo_value){.value = rd_result(rd_build(&hlo->at, spec), 0),
                        .shape = rd_list_copy(hlo->ir, shape),
                        .element = element};
}
