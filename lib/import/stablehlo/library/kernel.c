#include "import/stablehlo/library/kernel.h"

void rd_hlo_call_kernel(rd_hlo *hlo, rd_call call, rd_hlo_values operands, rd_hlo_values results) {
  redist_arena *arena = hlo->ir->arena;
  if (!rd_hlo_require(hlo, !hlo->scalars_only, "cannot be in a combiner or a comparator"))
    return;
  for (int i = 0; i < operands.count; i++)
    RD_PUSH(arena, &call.operands, rd_hlo_tensor_of(hlo, operands.items[i]));
  for (const rd_hlo_value *result = results.items; result < results.items + results.count; result++)
    RD_PUSH(arena, &call.results, rd_tensor_type(result->shape, rd_hlo_signless(result->element)));
  MlirOperation op = rd_build_call(&hlo->at, call);
  for (int i = 0; i < results.count; i++)
    results.items[i].value = rd_result(op, i);
}

int rd_hlo_blas_type(MlirType element) {
  bool is_complex = mlirTypeIsAComplex(element);
  MlirType part = is_complex ? mlirComplexTypeGetElementType(element) : element;
  return mlirTypeIsAF32(part) || mlirTypeIsAF64(part) ? 2 * is_complex + mlirTypeIsAF64(part) : -1;
}
