#include "dialect/routed.h"

#include "ir/shapes.h"
#include "layout/compare.h"
#include "support/checked.h"

bool rd_is_routed(MlirOperation op) {
  return rd_op_is(op, "redist.routed_sort") || rd_op_is(op, "redist.routed_lookup") ||
         rd_op_is(op, "redist.routed_update") || rd_op_is(op, "redist.routed_search");
}

bool rd_is_routable_index(MlirType type) {
  unsigned width = mlirTypeIsAInteger(type) ? mlirIntegerTypeGetWidth(type) : 0;
  return width == 32 || width == 64 || mlirTypeIsAIndex(type);
}

rd_indexing rd_indexing_of(rd_ir *ir, MlirOperation op) {
  rd_values operands = rd_operands(ir, op);
  int first = rd_op_is(op, "redist.routed_lookup") ? 1 : 2;
  return (rd_indexing){operands.items[0],
                       first == 1 ? rd_result(op, 0) : operands.items[1],
                       {operands.items + first, operands.count - first, 0},
                       rd_integers_of(ir, rd_attribute(op, "dimensions")),
                       rd_integers_of(ir, rd_attribute(op, "index_dimensions"))};
}

int rd_row_dims(rd_ir *ir, const rd_indexing *indexing) {
  rd_integers leading = indexing->dimensions;
  int last = rd_shape(ir, mlirValueGetType(indexing->values)).count - 1, count = 0;
  for (; leading.count > 0 && last >= 0; last--, count++)
    if (leading.items[--leading.count] != last || rd_is_listed(leading, last) ||
        rd_is_listed(indexing->index_dimensions, last))
      break;
  return count;
}

int rd_turn_dim(const rd_indexing *indexing, const int64_t *extents, int dim_count) {
  for (int d = 0; d < dim_count; d++)
    if (extents[d] != 1 && !rd_is_listed(indexing->dimensions, d))
      return d;
  return -1;
}

static const redist_layout *layout_of(rd_ir *ir, MlirOperation op, MlirValue tile) {
  return rd_layout_of_type(ir, op, mlirValueGetType(tile));
}

typedef RD_VECTOR(redist_part) part_list;

static void add_parts(rd_ir *ir, part_list *parts, const redist_layout *layout, int64_t dim) {
  for (int p = 0; p < layout->dims[dim].part_count; p++)
    RD_PUSH(ir->arena, parts, layout->dims[dim].parts[p]);
}

static void add_owners(rd_ir *ir, MlirOperation op, part_list *parts) {
  rd_indexing indexing = rd_indexing_of(ir, op);
  if (rd_op_is(op, "redist.routed_update") && !rd_has_attribute(op, RD_ANY_ORDER_MARK)) {
    const redist_layout *values = layout_of(ir, op, indexing.values);
    for (int d = 0; d < values->dim_count; d++)
      if (!rd_is_listed(indexing.dimensions, d))
        add_parts(ir, parts, values, d);
    return;
  }
  for (int d = 0; d < indexing.dimensions.count; d++)
    if (indexing.dimensions.items[d] < 0)
      add_parts(ir, parts, layout_of(ir, op, indexing.table), d);
}

const redist_layout *rd_routed_group(rd_ir *ir, MlirOperation op) {
  const redist_layout *first = layout_of(ir, op, rd_operand(op, 0));
  part_list parts = {0};
  if (rd_op_is(op, "redist.routed_sort"))
    add_parts(ir, &parts, first, rd_integer_of(rd_attribute(op, "dimension"), 0));
  else if (rd_op_is(op, "redist.routed_search"))
    add_parts(ir, &parts, layout_of(ir, op, rd_operand(op, 1)), 0);
  else
    add_owners(ir, op, &parts);
  redist_dim members = {.extent = 1, .part_count = parts.count, .parts = parts.items};
  redist_layout group = {
      .mesh = first->mesh, .dim_count = 1, .dims = RD_COPY(ir->arena, redist_dim, &members, 1)};
  return RD_COPY(ir->arena, redist_layout, &group, 1);
}

/* Each of the tiles' cells travels once, but for those that stay where they are. */
static int64_t cells_of(rd_ir *ir, MlirOperation op, rd_values tiles) {
  int64_t cells = 0;
  for (int i = 0; i < tiles.count; i++) {
    const redist_layout *layout = layout_of(ir, op, tiles.items[i]);
    if (!rd_layout_is_static(layout))
      return -1;
    cells = rd_capped_sum(cells, rd_largest_tile(layout));
  }
  return cells;
}

int64_t rd_routed_cost(rd_ir *ir, MlirOperation op) {
  if (rd_routed_group(ir, op)->dims->part_count == 0)
    return 0;
  if (rd_op_is(op, "redist.routed_sort"))
    return cells_of(ir, op, rd_operands(ir, op));
  if (rd_op_is(op, "redist.routed_search"))
    return cells_of(ir, op, RD_VALUES(rd_operand(op, 0), rd_result(op, 0)));
  rd_indexing indexing = rd_indexing_of(ir, op);
  int64_t cells = cells_of(ir, op, RD_VALUES(indexing.values));
  if (cells < 0)
    return -1;
  redist_layout items = *layout_of(ir, op, indexing.values);
  items.dim_count -= rd_row_dims(ir, &indexing);
  return rd_capped_sum(cells, rd_largest_tile(&items));
}

const redist_element *rd_widest_element(rd_ir *ir, MlirOperation op) {
  const redist_element *widest = rd_element_of_type(ir, op, mlirValueGetType(rd_result(op, 0)));
  for (int i = 0; i < mlirOperationGetNumOperands(op); i++) {
    /* Indices travel as the number of a row in its tile. */
    MlirType type = rd_has_attribute(op, "dimensions") ? mlirIntegerTypeGet(ir->context, 32)
                                                       : mlirValueGetType(rd_operand(op, i));
    const redist_element *element = rd_element_of_type(ir, op, type);
    widest = element->size > widest->size ? element : widest;
  }
  return widest;
}
