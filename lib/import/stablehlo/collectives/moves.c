/* The collectives that only move cells. */
#include "import/stablehlo/collectives/moves.h"

#include "import/stablehlo/base/attributes.h"
#include "import/stablehlo/scalars/scalar.h"
#include "import/stablehlo/walk/ops.h"

rd_hlo_value rd_hlo_move(rd_hlo *hlo, rd_groups groups, rd_holding from, rd_holding to,
                         rd_hlo_value value) {
  if (hlo->failed)
    return value;
  MlirValue moved = rd_build_collective(&hlo->at, hlo->op, rd_hlo_manual(hlo), groups, from, to,
                                        rd_hlo_tensor_of(hlo, value));
  hlo->failed |= mlirValueIsNull(moved);
  return hlo->failed ? value
                     : (rd_hlo_value){.value = moved,
                                      .shape = rd_shape(hlo->ir, mlirValueGetType(moved)),
                                      .element = value.element};
}

rd_holding rd_hlo_split(int dim) {
  return (rd_holding){.kind = RD_SPLIT, .dim = dim};
}

rd_groups rd_hlo_equal_groups(rd_hlo *hlo, MlirAttribute attribute, rd_hlo_ids ids) {
  rd_hlo_groups groups = rd_hlo_read_groups(hlo, attribute, ids);
  return rd_hlo_require(hlo, groups.count == 1, "needs groups of one size")
             ? groups.items[0]
             : (rd_groups){.size = 1};
}

bool rd_hlo_has_result_each(rd_hlo *hlo, rd_hlo_values operands) {
  return rd_hlo_require(hlo, operands.count == mlirOperationGetNumResults(hlo->op),
                        "needs a result for each operand");
}

static rd_groups replica_groups(rd_hlo *hlo, bool gathers) {
  return rd_hlo_equal_groups(hlo, rd_attribute(hlo->op, "replica_groups"),
                             rd_hlo_ids_of(hlo, gathers));
}

void rd_hlo_lower_all_gather(rd_hlo *hlo, rd_hlo_values operands, rd_hlo_value *results) {
  rd_groups groups = replica_groups(hlo, true);
  for (int i = 0; i < operands.count && rd_hlo_has_result_each(hlo, operands); i++) {
    int dim = rd_hlo_dimension(hlo, "all_gather_dim", operands.items[i].shape.count);
    results[i] = rd_hlo_move(hlo, groups, rd_hlo_split(dim), (rd_holding){0}, operands.items[i]);
  }
}

void rd_hlo_lower_all_to_all(rd_hlo *hlo, rd_hlo_values operands, rd_hlo_value *results) {
  rd_groups groups = replica_groups(hlo, false);
  for (int i = 0; i < operands.count && rd_hlo_has_result_each(hlo, operands); i++) {
    int joined = rd_hlo_dimension(hlo, "concat_dimension", operands.items[i].shape.count);
    int split = rd_hlo_dimension(hlo, "split_dimension", operands.items[i].shape.count);
    results[i] =
        rd_hlo_move(hlo, groups, rd_hlo_split(joined), rd_hlo_split(split), operands.items[i]);
  }
}

void rd_hlo_lower_collective_broadcast(rd_hlo *hlo, rd_hlo_values operands, rd_hlo_value *results) {
  rd_groups groups = replica_groups(hlo, false);
  for (int i = 0; i < operands.count && rd_hlo_has_result_each(hlo, operands); i++)
    results[i] = rd_hlo_move(hlo, groups, (rd_holding){.kind = RD_ROOTED}, (rd_holding){0},
                             operands.items[i]);
}

void rd_hlo_lower_collective_permute(rd_hlo *hlo, rd_hlo_values operands, rd_hlo_value *results) {
  rd_hlo_value value = operands.items[0];
  rd_groups pairs = rd_hlo_read_pairs(hlo, rd_attribute(hlo->op, "source_target_pairs"),
                                      rd_hlo_ids_of(hlo, false));
  results[0] = pairs.ranks.count == 0
                   ? rd_hlo_uniform(rd_hlo_number(hlo, value.element, 0), value.shape)
                   : rd_hlo_move(hlo, pairs, (rd_holding){.kind = RD_ROOTED, .root = 0},
                                 (rd_holding){.kind = RD_ROOTED, .root = 1}, value);
}
