/* JAX's ragged_all_to_all. Any rank may send all its rows to any other, and a step's routes are
 * fixed when the plan is made, so the group's rows are gathered and each rank picks those meant for
 * it. */
#include "import/stablehlo/base/lists.h"
#include "import/stablehlo/base/nest.h"
#include "import/stablehlo/collectives/moves.h"
#include "import/stablehlo/scalars/scalar.h"
#include "import/stablehlo/walk/ops.h"

enum { ROWS, OUTPUT, INPUT_OFFSETS, SEND_SIZES, OUTPUT_OFFSETS, RECEIVE_SIZES };

static rd_groups read_groups(rd_hlo *hlo) {
  MlirAttribute fields = rd_attribute(hlo->op, "backend_config");
  if (mlirAttributeIsNull(fields) || !mlirAttributeIsADictionary(fields))
    fields = rd_attribute(hlo->op, "mhlo.backend_config");
  if (!rd_hlo_require(hlo, !mlirAttributeIsNull(fields) && mlirAttributeIsADictionary(fields),
                      "needs a dictionary as its 'backend_config'"))
    return (rd_groups){.size = 1};
  int64_t channel =
      rd_integer_of(mlirDictionaryAttrGetElementByName(fields, rd_ref("channel_id")), 0);
  return rd_hlo_equal_groups(hlo,
                             mlirDictionaryAttrGetElementByName(fields, rd_ref("replica_groups")),
                             channel > 0 ? RD_HLO_PARTITIONS : RD_HLO_REPLICAS);
}

static bool has_fitting_shapes(const rd_hlo_value *operands) {
  rd_integers rows = operands[ROWS].shape, output = operands[OUTPUT].shape;
  bool fit = rows.count > 0 && rows.count == output.count &&
             mlirTypeEqual(operands[ROWS].element, operands[OUTPUT].element);
  for (int d = 1; fit && d < rows.count; d++)
    fit = rows.items[d] == output.items[d];
  for (int i = INPUT_OFFSETS; fit && i <= RECEIVE_SIZES; i++)
    fit = operands[i].shape.count == 1 && rd_hlo_is_integer(operands[i].element) &&
          rd_list_equal(operands[i].shape, operands[INPUT_OFFSETS].shape);
  return fit;
}

/* For each row of the output, the gathered row that replaces it, or -1. */
static rd_hlo_value find_sources(rd_hlo *hlo, rd_groups groups, const rd_hlo_value *operands) {
  rd_holding each = rd_hlo_split(0);
  rd_hlo_value from = rd_hlo_move(hlo, groups, each, each, operands[INPUT_OFFSETS]);
  rd_hlo_value to = rd_hlo_move(hlo, groups, each, each, operands[OUTPUT_OFFSETS]);
  rd_hlo_scalar none = rd_hlo_i64(hlo, -1);
  rd_integers length = rd_list_filled(hlo->ir, 1, operands[OUTPUT].shape.items[0]);
  rd_hlo_nest nest = rd_hlo_start_nest(hlo, 2, RD_INTEGERS(1));
  rd_hlo_read(&nest, from, RD_INTEGERS(1));
  rd_hlo_read(&nest, to, RD_INTEGERS(1));
  rd_hlo_read(&nest, operands[RECEIVE_SIZES], RD_INTEGERS(1));
  rd_hlo_write(&nest, rd_hlo_uniform(none, length), RD_INTEGERS(0));
  rd_hlo_scalar *cells = rd_hlo_enter(&nest);
  rd_hlo_scalar first = RD_HLO_EVALUATE(hlo, "a / b * c + d", rd_hlo_iteration(hlo, 1),
                                        rd_hlo_i64(hlo, from.shape.items[0] / groups.size),
                                        rd_hlo_i64(hlo, operands[ROWS].shape.items[0]),
                                        rd_hlo_convert(hlo, cells[0], none.type));
  rd_hlo_scalar source = RD_HLO_EVALUATE(
      hlo, "within = a - b; maximum(e, ((within >= 0) & (within < c)) ? d + within : e)",
      rd_hlo_iteration(hlo, 0), rd_hlo_convert(hlo, cells[1], none.type),
      rd_hlo_convert(hlo, cells[2], none.type), first, cells[3]);
  return *rd_hlo_leave(&nest, &source);
}

void rd_hlo_lower_ragged_all_to_all(rd_hlo *hlo, rd_hlo_values operands, rd_hlo_value *results) {
  rd_ir *ir = hlo->ir;
  rd_groups groups = read_groups(hlo);
  rd_hlo_require(
      hlo, has_fitting_shapes(operands.items),
      "needs two arrays with rows of one type, and four lists of integers of one length");
  rd_hlo_value output = results[0] = operands.items[OUTPUT];
  if (hlo->failed || operands.items[ROWS].shape.items[0] == 0)
    return;
  rd_hlo_value sources = find_sources(hlo, groups, operands.items);
  rd_hlo_value all =
      rd_hlo_move(hlo, groups, rd_hlo_split(0), (rd_holding){0}, operands.items[ROWS]);
  if (hlo->failed)
    return;
  rd_hlo_nest nest = rd_hlo_parallel_nest(hlo, output.shape, output.element);
  rd_hlo_read(&nest, sources, RD_INTEGERS(0));
  rd_hlo_read(&nest, output, rd_list_range(ir, 0, output.shape.count));
  rd_hlo_scalar *cells = rd_hlo_enter(&nest);
  rd_values place = {0};
  RD_PUSH(ir->arena, &place, all.value);
  RD_PUSH(ir->arena, &place,
          rd_hlo_index(hlo, rd_hlo_clamp(hlo, cells[0], all.shape.items[0] - 1)));
  for (int d = 1; d < output.shape.count; d++)
    RD_PUSH(ir->arena, &place, rd_build_loop_index(&hlo->at, d));
  MlirValue sent =
      rd_build_value(&hlo->at, "tensor.extract", rd_hlo_signless(output.element), place);
  cells[1].value = rd_build_select(&hlo->at, RD_HLO_EVALUATE(hlo, "a >= 0", cells[0]).value, sent,
                                   cells[1].value);
  results[0] = *rd_hlo_leave(&nest, &cells[1]);
}
