/* The bodies of per-rank regions, and the ids of the ranks that run them. */
#include "import/per_rank/region.h"
#include "import/stablehlo/base/lists.h"
#include "import/stablehlo/collectives/groups.h"
#include "import/stablehlo/scalars/scalar.h"
#include "import/stablehlo/walk/blocks.h"
#include "import/stablehlo/walk/ops.h"
#include "layout/compare.h"

void rd_hlo_lower_manual_computation(rd_hlo *hlo, rd_hlo_values operands, rd_hlo_value *results) {
  rd_manual outer = hlo->manual, own;
  MlirAttribute ranks = rd_attribute(hlo->op, "ranks");
  /* Without it, Shardy's front end has refused the op. */
  hlo->failed |= mlirAttributeIsNull(ranks) || !rd_manual_read(hlo->ir, hlo->op, ranks, &own);
  if (hlo->failed ||
      !rd_hlo_require(
          hlo, !outer.axes || (rd_mesh_equal(outer.mesh, own.mesh) && !(outer.axes & own.axes)),
          "needs other axes of the same mesh as the region that it is in"))
    return;
  hlo->manual = (rd_manual){own.mesh, outer.axes | own.axes};
  rd_hlo_values returned = rd_hlo_lower_isolated(hlo, rd_hlo_region(hlo, hlo->op, 0), operands);
  hlo->manual = outer;
  rd_hlo_lower_identity(hlo, returned, results);
}

/* Along an axis that is not manual, all ranks act as its first. */
void rd_hlo_lower_process_id(rd_hlo *hlo, rd_hlo_values operands, rd_hlo_value *results) {
  (void)operands;
  rd_manual manual = rd_hlo_manual(hlo);
  if (!rd_hlo_require(hlo, results[0].shape.count == 0 && rd_hlo_is_integer(results[0].element),
                      "gives one integer") ||
      hlo->failed)
    return;
  MlirValue rank = rd_build_position(&hlo->at, manual);
  if (manual.mesh->devices) {
    rd_integers ranks = {0};
    for (int64_t position = 0; position < redist_mesh_size(manual.mesh); position++)
      RD_PUSH(hlo->ir->arena, &ranks, manual.mesh->devices[position]);
    rank = rd_build_table_entry(&hlo->at, ranks, rank);
  }
  MlirValue partitions =
      rd_build_index(&hlo->at, redist_mesh_span(manual.mesh) / hlo->replica_count);
  MlirValue id = rd_build_binary(
      &hlo->at, rd_op_is(hlo->op, "stablehlo.replica_id") ? "arith.divui" : "arith.remui", rank,
      partitions);
  id = rd_build_value(&hlo->at, "arith.index_cast", rd_hlo_signless(results[0].element),
                      RD_VALUES(id));
  results[0] = rd_hlo_uniform((rd_hlo_scalar){id, results[0].element}, results[0].shape);
}
