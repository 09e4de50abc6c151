/* Reductions over whole dimensions. */
#include "import/stablehlo/reductions/reduce.h"

#include "import/stablehlo/arrays/arrays.h"
#include "import/stablehlo/base/attributes.h"
#include "import/stablehlo/base/lists.h"
#include "import/stablehlo/walk/ops.h"

bool rd_hlo_read_reduction(rd_hlo *hlo, rd_hlo_values operands, int region,
                           rd_hlo_reduction *reduction) {
  int count = (int)mlirOperationGetNumResults(hlo->op);
  if (!rd_hlo_require(hlo, operands.count == 2 * count,
                      "needs an input and an initial value for each result"))
    return false;
  *reduction = (rd_hlo_reduction){.combiner = rd_hlo_read_combiner(hlo, region, count),
                                  .inputs = {operands.items, count, 0},
                                  .initial = RD_NEW(hlo->ir->arena, rd_hlo_value, count)};
  for (int i = 0; i < count && !hlo->failed; i++) {
    rd_hlo_value input = operands.items[i], initial = operands.items[count + i];
    rd_hlo_require(hlo, rd_list_equal(input.shape, operands.items[0].shape),
                   "needs inputs of one shape");
    rd_hlo_require(hlo, initial.shape.count == 0 && mlirTypeEqual(initial.element, input.element),
                   "needs initial values of rank 0, with the element types of its inputs");
    reduction->initial[i] = rd_hlo_convert_all(hlo, initial, reduction->combiner.accumulators[i]);
  }
  return !hlo->failed;
}

void rd_hlo_accumulate(rd_hlo_nest *nest, const rd_hlo_reduction *reduction, rd_integers shape,
                       rd_integers loops) {
  for (int i = 0; i < reduction->inputs.count; i++)
    rd_hlo_write(nest, rd_hlo_broadcast(nest->hlo, reduction->initial[i], shape, (rd_integers){0}),
                 loops);
}

void rd_hlo_round_results(rd_hlo *hlo, const rd_hlo_reduction *reduction,
                          const rd_hlo_value *accumulators, rd_hlo_value *results) {
  for (int i = 0; i < reduction->inputs.count; i++)
    results[i] = rd_hlo_convert_all(hlo, accumulators[i], reduction->combiner.types[i]);
}

rd_hlo_value rd_hlo_sum(rd_hlo *hlo, rd_hlo_value value, rd_integers dims) {
  rd_ir *ir = hlo->ir;
  rd_integers kept = rd_list_others(ir, value.shape.count, dims);
  rd_hlo_scalar zero = rd_hlo_number(hlo, rd_hlo_working_type(value.element), 0);
  rd_hlo_nest nest = rd_hlo_start_nest(hlo, value.shape.count, dims);
  rd_hlo_read(&nest, value, rd_list_range(ir, 0, value.shape.count));
  rd_hlo_write(&nest, rd_hlo_uniform(zero, rd_list_pick(ir, value.shape, kept)), kept);
  const rd_hlo_scalar *cells = rd_hlo_enter(&nest);
  rd_hlo_scalar sum =
      RD_HLO_EVALUATE(hlo, "a + b", cells[1], rd_hlo_convert(hlo, cells[0], zero.type));
  return *rd_hlo_leave(&nest, &sum);
}

void rd_hlo_lower_reduce(rd_hlo *hlo, rd_hlo_values operands, rd_hlo_value *results) {
  rd_ir *ir = hlo->ir;
  rd_integers shape = operands.items[0].shape;
  rd_integers dims = rd_hlo_dimensions(hlo, "dimensions", shape.count);
  rd_hlo_reduction reduction;
  if (hlo->failed || !rd_hlo_read_reduction(hlo, operands, 0, &reduction))
    return;
  const rd_hlo_combiner *combiner = &reduction.combiner;
  rd_integers kept = rd_list_others(ir, shape.count, dims);
  rd_hlo_nest nest = rd_hlo_start_nest(hlo, shape.count, dims);
  for (int i = 0; i < combiner->count; i++)
    rd_hlo_read(&nest,
                combiner->rule ? operands.items[i]
                               : rd_hlo_convert_all(hlo, operands.items[i], combiner->types[i]),
                rd_list_range(ir, 0, shape.count));
  rd_hlo_accumulate(&nest, &reduction, rd_list_pick(ir, shape, kept), kept);
  const rd_hlo_scalar *cells = rd_hlo_enter(&nest);
  const rd_hlo_value *totals =
      rd_hlo_leave(&nest, rd_hlo_combine(hlo, combiner, cells + combiner->count, cells));
  /* StableHLO leaves the order open, so ranks may fold their blocks at the same time. */
  if (!combiner->rule && dims.count > 0)
    rd_set_attribute(nest.op, "redist.associative", mlirUnitAttrGet(ir->context));
  rd_hlo_round_results(hlo, &reduction, totals, results);
}
