/* Checks that the tiles of a routed op are split so that its group has all that it needs. */
#include "dialect/routed.h"
#include "dialect/verify/checks.h"
#include "ir/shapes.h"
#include "layout/compare.h"
#include "plan/step.h"

static bool fault(rd_verifier *self, MlirOperation op, const char *what) {
  return rd_op_error(self->ir, op, "%s: %s", rd_op_name(self->ir, op), what);
}

static bool check_plain_tiles(rd_verifier *self, MlirOperation op) {
  rd_values tiles = rd_operands(self->ir, op);
  for (int k = 0; k < mlirOperationGetNumResults(op); k++)
    RD_PUSH(self->ir->arena, &tiles, rd_result(op, k));
  const redist_mesh *mesh = rd_tile_layout(self, op, tiles.items[0])->mesh;
  for (int i = 0; i < tiles.count; i++) {
    const redist_layout *layout = rd_tile_layout(self, op, tiles.items[i]);
    bool is_updated = rd_op_is(op, "redist.routed_update") && (i == 0 || i + 1 == tiles.count);
    if (!rd_mesh_equal(layout->mesh, mesh) || rd_layout_overlaps(layout) ||
        (layout->partial_count > 0 && !is_updated))
      return fault(self, op, "its tiles must be on one mesh, with no halo or pending reduction");
  }
  return true;
}

static bool are_split_alike(rd_verifier *self, MlirOperation op, MlirValue a, MlirValue b) {
  return rd_layouts_equivalent(rd_tile_layout(self, op, a), rd_tile_layout(self, op, b));
}

bool rd_check_tile_routed_sort(rd_verifier *self, MlirOperation op) {
  if (!check_plain_tiles(self, op))
    return false;
  MlirValue first = rd_operand(op, 0);
  for (int i = 0; i < mlirOperationGetNumOperands(op); i++)
    if (!are_split_alike(self, op, first, rd_operand(op, i)) ||
        !are_split_alike(self, op, first, rd_result(op, i)))
      return fault(self, op, "its tiles must be split alike");
  int64_t along = rd_integer_of(rd_attribute(op, "dimension"), 0);
  return redist_dim_is_contiguous(&rd_tile_layout(self, op, first)->dims[along]) ||
         fault(self, op, "each block of the sorted dimension must be one interval");
}

bool rd_check_tile_routed_search(rd_verifier *self, MlirOperation op) {
  if (!check_plain_tiles(self, op))
    return false;
  if (!are_split_alike(self, op, rd_operand(op, 0), rd_result(op, 0)))
    return fault(self, op, "the queries and the result must be split alike");
  return redist_dim_is_contiguous(rd_tile_layout(self, op, rd_operand(op, 1))->dims) ||
         fault(self, op, "each block of the table must be one interval");
}

/* How many of the layout's dimensions that `dimensions` does not list are split by the part. */
static int count_splits(const redist_layout *layout, rd_integers dimensions, redist_part part) {
  int count = 0;
  for (int d = 0; d < layout->dim_count; d++)
    for (int p = 0; !rd_is_listed(dimensions, d) && p < layout->dims[d].part_count; p++)
      count += rd_part_equal(layout->dims[d].parts[p], part);
  return count;
}

/* Every update must reach each replica of its cell just once. */
static bool check_senders(rd_verifier *self, MlirOperation op, const rd_indexing *indexing) {
  const redist_layout *table = rd_tile_layout(self, op, indexing->table);
  const redist_layout *values = rd_tile_layout(self, op, indexing->values);
  int senders = 0, known = table->partial_count;
  bool matches = true, in_turns = true;
  for (int d = 0; d < table->dim_count; d++)
    for (int p = 0; indexing->dimensions.items[d] < 0 && p < table->dims[d].part_count;
         p++, known++)
      matches &= count_splits(values, indexing->dimensions, table->dims[d].parts[p]) == 1;
  for (int p = 0; p < table->partial_count; p++)
    matches &= count_splits(values, indexing->dimensions, table->partials[p].part) == 1;
  int64_t extents[REDIST_MAX_DIMS];
  for (int d = 0; d < values->dim_count; d++)
    extents[d] = values->dims[d].extent;
  int turns = rd_turn_dim(indexing, extents, values->dim_count);
  for (int d = 0; d < values->dim_count; d++)
    if (!rd_is_listed(indexing->dimensions, d) && values->dims[d].part_count > 0) {
      senders += values->dims[d].part_count;
      in_turns &= d == turns && redist_dim_is_contiguous(&values->dims[d]);
    }
  if (!matches || senders != known)
    return fault(self, op,
                 "the updates must be split on just the axes that own the indexed dimensions or "
                 "are pending in the result");
  return rd_has_attribute(op, RD_ANY_ORDER_MARK) || (in_turns && table->partial_count == 0) ||
         fault(self, op, "updates keep their order only if their first dimension alone is split");
}

bool rd_check_tile_routed_rows(rd_verifier *self, MlirOperation op) {
  if (!check_plain_tiles(self, op))
    return false;
  rd_indexing indexing = rd_indexing_of(self->ir, op);
  const redist_layout *table = rd_tile_layout(self, op, indexing.table);
  const redist_layout *values = rd_tile_layout(self, op, indexing.values);
  bool alike = true;
  for (int d = 0; d < table->dim_count; d++)
    if (indexing.dimensions.items[d] >= 0)
      alike &= rd_dims_equivalent(table, d, values, (int)indexing.dimensions.items[d]);
    else if (table->dims[d].split == REDIST_SPLIT_INDICES)
      return fault(self, op, "an indexed dimension cannot be split by lists of indices");
  for (int i = 0; i < indexing.indices.count; i++)
    for (int d = 0; d < indexing.index_dimensions.count; d++)
      alike &= rd_dims_equivalent(rd_tile_layout(self, op, indexing.indices.items[i]), d, values,
                                  (int)indexing.index_dimensions.items[d]);
  if (!alike)
    return fault(self, op, "dimensions that follow each other must be split alike");
  return rd_op_is(op, "redist.routed_lookup") || check_senders(self, op, &indexing);
}
