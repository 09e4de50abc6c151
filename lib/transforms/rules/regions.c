/* The loops of these ops run over one instance's block, and only the other axes split them. */
#include "transforms/rules/regions.h"

#include "layout/print.h"
#include "transforms/rules/shift.h"

static const redist_mesh *note_mesh(rd_graph *graph, const redist_mesh *mesh) {
  mesh = rd_store_mesh(&graph->store, mesh);
  for (int m = 0; m < graph->meshes.count; m++)
    if (graph->meshes.items[m] == mesh)
      return mesh;
  RD_PUSH(graph->arena, &graph->meshes, mesh);
  return mesh;
}

static void read_ranks(rd_graph *graph, rd_node *node) {
  rd_manual_read(graph->ir, node->op, rd_attribute(node->op, "ranks"), &node->manual);
  node->manual.mesh = note_mesh(graph, node->manual.mesh);
}

void rd_region_port_rule(rd_graph *graph, rd_node *node) {
  read_ranks(graph, node);
  rd_pin *read = rd_add_read(graph, node, node->op, 0);
  rd_pin *make = rd_add_make(graph, node, rd_result(node->op, 0));
  bool enters = rd_op_is(node->op, "redist.to_local");
  rd_follow_all(graph, enters ? make : read);
  rd_pin *array = rd_follow_all(graph, enters ? read : make);
  if (!rd_sizes_are_named(array->tensor))
    return;
  redist_layout layout =
      *rd_layout_of_attribute(graph->ir, node->op, rd_attribute(node->op, "layout"));
  layout.mesh = node->manual.mesh;
  array->outer = rd_tiling_of_layout(&graph->store, &layout, array->tensor->extents);
}

void rd_collective_rule(rd_graph *graph, rd_node *node) {
  read_ranks(graph, node);
  const redist_layout *from =
      rd_layout_of_attribute(graph->ir, node->op, rd_attribute(node->op, "from"));
  const redist_layout *to =
      rd_layout_of_attribute(graph->ir, node->op, rd_attribute(node->op, "to"));
  rd_pin *read = rd_follow_all(graph, rd_add_read(graph, node, node->op, 0));
  rd_pin *make = rd_follow_all(graph, rd_add_make(graph, node, rd_result(node->op, 0)));
  for (int d = 0, extra = from->dim_count - node->loops.count; d < node->loops.count; d++) {
    /* All groups share one layout, so their tiles must have one shape. */
    node->loops.items[d].even = true;
    if (from->dims[extra + d].part_count || to->dims[extra + d].part_count) {
      node->loops.items[d].whole = true;
      read->dims[d] = make->dims[d] = (rd_dim_rule){0};
    }
  }
}

static void widen(rd_graph *graph, rd_node *node, rd_manual manual) {
  if (manual.axes)
    node->manual =
        (rd_manual){node->manual.mesh ? node->manual.mesh : note_mesh(graph, manual.mesh),
                    node->manual.axes | manual.axes};
}

static bool check_annotation(rd_graph *graph, const rd_node *node) {
  const redist_layout *layout = &node->annotation->tiling->layout;
  if (layout->mesh == node->manual.mesh && !(rd_axes_in_use(layout) & node->manual.axes))
    return true;
  return rd_op_error(graph->ir, node->op,
                     "inside the per-rank region %s, a layout may use only the mesh's other axes, "
                     "but this is %s",
                     rd_attribute_text(graph->ir, rd_manual_attribute(graph->ir, node->manual)),
                     rd_layout_string(graph->arena, layout));
}

bool rd_confine_to_regions(rd_graph *graph) {
  if (!rd_find_variation(graph->ir, graph->function, &graph->variation))
    return false;
  for (int n = 0; n < graph->nodes.count && graph->variation.manuals.count; n++) {
    rd_node *node = graph->nodes.items[n];
    if (node->kind != RD_NODE_CARRIED)
      widen(graph, node, rd_op_variation(&graph->variation, node->op));
    for (int p = 0; p < node->pins.count; p++)
      widen(graph, node, rd_value_variation(&graph->variation, node->pins.items[p]->tensor->value));
    if (node->groups && node->manual.mesh)
      rd_keep_shift_local(node);
    if (node->annotation && node->manual.mesh && !check_annotation(graph, node))
      return false;
  }
  return true;
}
