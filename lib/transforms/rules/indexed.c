/* The loops run over the values. An indexed dimension of the table has an idle loop of its own, so
 * that a rank that sees every update writes the cells that it owns; in a routed op it has owners
 * instead, whose axes may split the values too. */
#include "transforms/rules/indexed.h"

#include <string.h>

#include "dialect/routed.h"
#include "ir/shapes.h"
#include "transforms/analysis/algebra.h"

static bool combiner_reduction(rd_graph *graph, MlirOperation op, redist_reduction *reduction) {
  MlirAttribute name = rd_attribute(op, "combiner");
  if (mlirAttributeIsNull(name))
    return false;
  if (graph->bodies.count == 0) {
    rd_ops functions = rd_functions(graph->ir, mlirOperationGetParentOperation(graph->function));
    for (int f = 0; f < functions.count; f++) {
      MlirStringRef own = mlirStringAttrGetValue(rd_attribute(functions.items[f], "sym_name"));
      rd_map_put_bytes(&graph->bodies, own.data, own.length, rd_body(functions.items[f], 0).ptr);
    }
  }
  const char *wanted = rd_string_of(graph->ir, name);
  MlirBlock body = {rd_map_get_bytes(&graph->bodies, wanted, strlen(wanted))};
  return !mlirBlockIsNull(body) &&
         rd_step_reduction(mlirBlockGetArgument(body, 0),
                           rd_operand(mlirBlockGetTerminator(body), 0), reduction);
}

const rd_cut *rd_all_parts_of(rd_graph *graph, const rd_tiling *tiling) {
  rd_parts parts = {0};
  for (int d = 0; d < tiling->layout.dim_count; d++)
    rd_parts_add_cut(&parts, tiling->cuts[d]);
  return rd_cut_blocks(&graph->store, tiling->layout.mesh, INT32_MAX, parts.items, parts.count);
}

/* NULL if the op has none. */
static const rd_tiling *read_owners(rd_graph *graph, rd_node *node) {
  const rd_tensor *table = node->pins.items[0]->tensor;
  if (!rd_has_attribute(node->op, RD_OWNERS))
    return NULL;
  const redist_layout *layout =
      rd_layout_of_attribute(graph->ir, node->op, rd_attribute(node->op, RD_OWNERS));
  bool fits = layout && layout->dim_count == table->dim_count;
  for (int d = 0; fits && d < table->dim_count; d++)
    fits = table->extents[d] < 0 || layout->dims[d].extent == table->extents[d];
  if (!fits) {
    rd_op_error(graph->ir, node->op, "'" RD_OWNERS "' must be a layout of the table");
    return NULL;
  }
  const rd_tiling *owners = rd_tiling_of_layout(&graph->store, layout, table->extents);
  node->owners = rd_all_parts_of(graph, owners);
  return owners;
}

static void add_indices(rd_graph *graph, rd_node *node, const rd_indexing *indexing) {
  int end = (int)mlirOperationGetNumOperands(node->op);
  for (int i = end - indexing->indices.count; i < end; i++) {
    rd_pin *indices = rd_add_read(graph, node, node->op, i);
    for (int d = 0; d < indexing->index_dimensions.count; d++)
      indices->dims[d] = rd_follows((int)indexing->index_dimensions.items[d]);
  }
}

static void describe_table(rd_graph *graph, rd_node *node, const rd_indexing *indexing) {
  rd_pin *table = node->pins.items[0];
  const rd_tiling *owners = node->routing ? read_owners(graph, node) : NULL;
  for (int d = 0; d < indexing->dimensions.count; d++) {
    rd_loop own = {.extent = table->tensor->extents[d], .idle = true};
    if (indexing->dimensions.items[d] >= 0)
      table->dims[d] = rd_follows((int)indexing->dimensions.items[d]);
    else if (!node->routing)
      table->dims[d] = rd_follows(rd_add_loop(graph, node, own));
    else if (owners)
      table->dims[d].owners = owners->cuts[d];
  }
}

void rd_update_rule(rd_graph *graph, rd_node *node) {
  MlirOperation op = node->op;
  rd_indexing indexing = rd_indexing_of(graph->ir, op);
  rd_pin *into = rd_add_read(graph, node, op, 0);
  const rd_tensor *updates = rd_follow_all(graph, rd_add_read(graph, node, op, 1))->tensor;
  add_indices(graph, node, &indexing);
  rd_pin *result = rd_add_make(graph, node, rd_result(op, 0));
  bool standard = combiner_reduction(graph, op, &into->reduction) &&
                  !(graph->reproducible && rd_rounds(mlirValueGetType(rd_result(op, 0))));
  if (rd_is_routed(op))
    node->routing = standard ? RD_ROUTED_UPDATE : RD_ROUTED_UPDATE_IN_ORDER;
  int turns = rd_has_attribute(op, RD_OWNERS)
                  ? rd_turn_dim(&indexing, updates->extents, updates->dim_count)
                  : -1;
  for (int l = 0; l < node->loops.count; l++) {
    rd_loop *loop = &node->loops.items[l];
    loop->reduces = !rd_is_listed(indexing.dimensions, l);
    loop->whole = loop->reduces && !standard && l != turns;
    loop->contiguous = !standard && l == turns;
  }
  into->accumulates = result->accumulates = standard;
  result->reduction = into->reduction;
  describe_table(graph, node, &indexing);
  memcpy(result->dims, into->dims, (size_t)into->tensor->dim_count * sizeof *into->dims);
}

void rd_routed_lookup_rule(rd_graph *graph, rd_node *node) {
  rd_indexing indexing = rd_indexing_of(graph->ir, node->op);
  node->routing = RD_ROUTED_READ;
  rd_add_read(graph, node, node->op, 0);
  add_indices(graph, node, &indexing);
  rd_follow_all(graph, rd_add_make(graph, node, indexing.values));
  describe_table(graph, node, &indexing);
}

void rd_routed_search_rule(rd_graph *graph, rd_node *node) {
  node->routing = RD_ROUTED_READ;
  rd_pin *table = rd_add_read(graph, node, node->op, 1);
  rd_follow_all(graph, rd_add_read(graph, node, node->op, 0));
  rd_follow_all(graph, rd_add_make(graph, node, rd_result(node->op, 0)));
  const rd_tiling *owners = read_owners(graph, node);
  table->dims->owners = owners ? owners->cuts[0] : NULL;
}
