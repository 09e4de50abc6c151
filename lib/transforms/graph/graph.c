/* The parts of a graph. */
#include "transforms/graph/graph.h"

rd_node *rd_add_node(rd_graph *graph, rd_node_kind kind, MlirOperation op) {
  rd_node *node = RD_NEW(graph->arena, rd_node, 1);
  *node = (rd_node){.kind = kind, .index = graph->nodes.count, .op = op, .runs = graph->runs};
  RD_PUSH(graph->arena, &graph->nodes, node);
  return node;
}

int rd_add_loop(rd_graph *graph, rd_node *node, rd_loop loop) {
  RD_PUSH(graph->arena, &node->loops, loop);
  return node->loops.count - 1;
}

rd_tensor *rd_tensor_of(rd_graph *graph, MlirValue value) {
  rd_tensor *tensor = rd_map_get(&graph->tensor_of, value.ptr);
  if (tensor)
    return tensor;
  tensor = RD_NEW(graph->arena, rd_tensor, 1);
  *tensor = (rd_tensor){.index = graph->tensors.count,
                        .value = value,
                        .dim_count = (int)mlirShapedTypeGetRank(mlirValueGetType(value)),
                        .extents = rd_extents_of(&graph->sizes, value),
                        .runs = graph->runs};
  RD_PUSH(graph->arena, &graph->tensors, tensor);
  rd_map_put(&graph->tensor_of, value.ptr, tensor);
  return tensor;
}

static rd_pin *add_pin(rd_graph *graph, rd_node *node, MlirValue value) {
  rd_pin *pin = RD_NEW(graph->arena, rd_pin, 1);
  *pin = (rd_pin){.node = node, .index = node->pins.count, .tensor = rd_tensor_of(graph, value)};
  pin->dims = RD_NEW(graph->arena, rd_dim_rule, pin->tensor->dim_count);
  RD_PUSH(graph->arena, &node->pins, pin);
  return pin;
}

rd_pin *rd_add_read(rd_graph *graph, rd_node *node, MlirOperation user, int operand) {
  rd_pin *pin = add_pin(graph, node, rd_operand(user, operand));
  pin->user = user;
  pin->operand = operand;
  RD_PUSH(graph->arena, &graph->reads, pin);
  return pin;
}

rd_pin *rd_add_make(rd_graph *graph, rd_node *node, MlirValue value) {
  rd_pin *pin = add_pin(graph, node, value);
  pin->makes = true;
  pin->tensor->maker = pin;
  return pin;
}

rd_dim_rule rd_follows(int loop) {
  return (rd_dim_rule){.first_loop = loop, .loop_count = 1};
}

rd_pin *rd_follow_all(rd_graph *graph, rd_pin *pin) {
  for (int d = 0; d < pin->tensor->dim_count; d++) {
    if (d == pin->node->loops.count)
      rd_add_loop(graph, pin->node, (rd_loop){.extent = pin->tensor->extents[d]});
    pin->dims[d] = rd_follows(d);
  }
  return pin;
}

bool rd_node_is_placed(const rd_node *node) {
  return node->live && !node->remake_ops;
}

const rd_pin *rd_made_after(const rd_pin *pin) {
  while (!pin->makes)
    pin = pin->node->pins.items[pin->index + 1];
  return pin;
}

bool rd_pin_is_shifted(const rd_pin *pin) {
  for (int d = 0; d < pin->tensor->dim_count; d++)
    if (pin->dims[d].shifted)
      return true;
  return false;
}

double rd_whole_cells(rd_graph *graph, const rd_tensor *tensor) {
  return rd_tiling_whole(&graph->store, graph->world, tensor->dim_count, tensor->extents)->tile;
}

bool rd_sizes_are_named(const rd_tensor *tensor) {
  for (int d = 0; d < tensor->dim_count; d++)
    if (tensor->extents[d] == REDIST_DYNAMIC)
      return false;
  return true;
}
