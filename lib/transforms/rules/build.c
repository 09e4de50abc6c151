/* Builds the graph of a function: its ports, its control flow, and what is live. */
#include "transforms/rules/build.h"

#include "dialect/dialect.h"
#include "ir/layouts.h"
#include "layout/compare.h"
#include "support/checked.h"
#include "transforms/analysis/loops.h"
#include "transforms/rules/annotation.h"
#include "transforms/rules/regions.h"
#include "transforms/rules/rules.h"

/* Keeps prices finite, however deeply loops nest. */
static const double most_runs = 1e12;

/* One node for each tensor that control flow passes on; NULL for scalars. */
static rd_node **add_carried(rd_graph *graph, MlirOperation op, rd_values values) {
  rd_node **nodes = RD_NEW(graph->arena, rd_node *, values.count + 1);
  for (int i = 0; i < values.count; i++)
    if (rd_is_tensor(values.items[i])) {
      nodes[i] = rd_add_node(graph, RD_NODE_CARRIED, op);
      nodes[i]->moves = true;
    }
  return nodes;
}

static void carry_in(rd_graph *graph, rd_node **nodes, MlirOperation user, int first) {
  for (int i = first; i < mlirOperationGetNumOperands(user); i++)
    if (nodes[i - first])
      rd_follow_all(graph, rd_add_read(graph, nodes[i - first], user, i));
}

static void carry_out(rd_graph *graph, rd_node **nodes, rd_values values, int first) {
  for (int i = first; i < values.count; i++)
    if (nodes[i - first])
      rd_follow_all(graph, rd_add_make(graph, nodes[i - first], values.items[i]));
}

static void add_block(rd_graph *graph, MlirBlock block);

/* The block's arguments come from the nodes `from`, and its terminator feeds the nodes `to`. */
static void add_region(rd_graph *graph, MlirBlock block, double trips, rd_node **from,
                       rd_node **to) {
  if (mlirBlockIsNull(block))
    return;
  double runs = graph->runs;
  graph->runs = runs * trips < most_runs ? runs * trips : most_runs;
  MlirOperation terminator = mlirBlockGetTerminator(block);
  carry_out(graph, from, rd_arguments(graph->ir, block),
            rd_op_is(mlirBlockGetParentOperation(block), "scf.for"));
  add_block(graph, block);
  carry_in(graph, to, terminator, rd_op_is(terminator, "scf.condition"));
  graph->runs = runs;
}

static void add_control_flow(rd_graph *graph, MlirOperation op) {
  rd_values results = rd_results(graph->ir, op);
  rd_node **leaving = add_carried(graph, op, results);
  double trips = rd_expected_trips(op);
  if (rd_op_is(op, "scf.while")) {
    rd_node **entering = add_carried(graph, op, rd_operands(graph->ir, op));
    carry_in(graph, entering, op, 0);
    add_region(graph, rd_body(op, 0), trips, entering, leaving);
    add_region(graph, rd_body(op, 1), trips, leaving, entering);
  } else {
    if (rd_op_is(op, "scf.for"))
      carry_in(graph, leaving, op, 3);
    for (int r = 0; r < mlirOperationGetNumRegions(op); r++)
      add_region(graph, rd_body(op, r), trips, leaving, leaving);
  }
  carry_out(graph, leaving, results, 0);
}

static void add_block(rd_graph *graph, MlirBlock block) {
  rd_ops ops = rd_block_ops(graph->ir, block);
  for (int i = 0; i + 1 < ops.count; i++) {
    if (rd_is_loop(ops.items[i]) || rd_op_is(ops.items[i], "scf.if"))
      add_control_flow(graph, ops.items[i]);
    else
      rd_apply_rule(graph, ops.items[i]);
  }
}

static void add_ports(rd_graph *graph, rd_node_kind kind, MlirOperation op, rd_values values) {
  for (int i = 0; i < values.count; i++) {
    if (!rd_is_tensor(values.items[i]))
      continue;
    rd_node *node = rd_add_node(graph, kind, op);
    node->port = i;
    rd_follow_all(graph, kind == RD_NODE_ARGUMENT ? rd_add_make(graph, node, values.items[i])
                                                  : rd_add_read(graph, node, op, i));
    rd_read_annotation(graph, node);
  }
}

static void mark_live(rd_graph *graph) {
  RD_VECTOR(rd_node *) waiting = {0};
  for (int n = 0; n < graph->nodes.count; n++) {
    rd_node *node = graph->nodes.items[n];
    node->live |= node->kind == RD_NODE_ARGUMENT || node->kind == RD_NODE_RESULT ||
                  node->kind == RD_NODE_CARRIED || node->kind == RD_NODE_OPAQUE;
    if (node->live)
      RD_PUSH(graph->arena, &waiting, node);
  }
  while (waiting.count) {
    rd_pins pins = waiting.items[--waiting.count]->pins;
    for (int s = 0; s < pins.count; s++) {
      rd_node *maker = pins.items[s]->tensor->maker->node;
      if (!maker->live) {
        maker->live = true;
        RD_PUSH(graph->arena, &waiting, maker);
      }
    }
  }
}

static void link_readers(rd_graph *graph) {
  int kept = 0;
  for (int r = 0; r < graph->reads.count; r++) {
    rd_pin *pin = graph->reads.items[r];
    if (rd_node_is_placed(pin->node)) {
      graph->reads.items[kept++] = pin;
      RD_PUSH(graph->arena, &pin->tensor->readers, pin);
      if (pin->as_made)
        RD_PUSH(graph->arena, &pin->tensor->movers, pin);
    }
  }
  graph->reads.count = kept;
}

static bool check_node(rd_graph *graph, const rd_node *node) {
  for (int s = 0; s < node->pins.count; s++) {
    rd_tensor *tensor = node->pins.items[s]->tensor;
    if (!rd_sizes_are_named(tensor))
      return rd_op_error(graph->ir, node->op,
                         "a size of %s must follow from the sizes of the arguments, by +, -, * and "
                         "division by a constant",
                         rd_type_text(graph->ir, mlirValueGetType(tensor->value)));
    if (!tensor->element)
      tensor->element = rd_element_of_type(graph->ir, node->op, mlirValueGetType(tensor->value));
    if (!tensor->element)
      return false;
    if (tensor->dim_count > REDIST_MAX_DIMS || node->loops.count > REDIST_MAX_DIMS)
      return rd_op_error(graph->ir, node->op, "an op may have at most %d dimensions or loops",
                         REDIST_MAX_DIMS);
  }
  return true;
}

static const redist_mesh *line_mesh(rd_graph *graph, int64_t size) {
  redist_axis axis = {"world", size};
  redist_mesh mesh = {1, RD_COPY(graph->arena, redist_axis, &axis, 1), NULL};
  return rd_store_mesh(&graph->store, RD_COPY(graph->arena, redist_mesh, &mesh, 1));
}

static const redist_mesh *find_world(rd_graph *graph) {
  if (graph->meshes.count == 1)
    return graph->meshes.items[0];
  int64_t ranks = 0;
  for (int m = 0; m < graph->meshes.count; m++) {
    if (!rd_mesh_is_static(graph->meshes.items[m]))
      return line_mesh(graph, REDIST_DYNAMIC);
    ranks = rd_max(ranks, redist_mesh_span(graph->meshes.items[m]));
  }
  for (int m = 0; m < graph->meshes.count; m++)
    if (redist_mesh_size(graph->meshes.items[m]) == ranks)
      return graph->meshes.items[m];
  return line_mesh(graph, ranks);
}

static rd_graph *build(rd_ir *ir, MlirOperation function, const rd_transform_options *options,
                       bool names_sizes) {
  rd_graph *graph = RD_NEW(ir->arena, rd_graph, 1);
  *graph = (rd_graph){.ir = ir, .arena = ir->arena, .options = options, .function = function};
  graph->tensor_of = graph->bodies = graph->choices = graph->changes = graph->plans =
      graph->tile_types = (rd_map){.arena = ir->arena};
  graph->store = rd_store_create(ir->arena);
  graph->runs = 1;
  graph->reproducible = !mlirAttributeIsNull(
      rd_attribute(mlirOperationGetParentOperation(function), "redist.reproducible"));
  int errors = ir->error_count;
  if (!rd_sizes_solve(ir, function, &graph->sizes) ||
      (names_sizes && !rd_sizes_apply(&graph->sizes, function)))
    return NULL;
  MlirBlock body = rd_body(function, 0);
  MlirOperation terminator = mlirBlockGetTerminator(body);
  add_ports(graph, RD_NODE_ARGUMENT, function, rd_arguments(ir, body));
  add_block(graph, body);
  add_ports(graph, RD_NODE_RESULT, terminator, rd_operands(ir, terminator));
  if (ir->error_count != errors || !rd_confine_to_regions(graph))
    return NULL;
  mark_live(graph);
  link_readers(graph);
  for (int n = 0; n < graph->nodes.count; n++)
    if (graph->nodes.items[n]->live && !check_node(graph, graph->nodes.items[n]))
      return NULL;
  if (graph->meshes.count == 0)
    RD_PUSH(ir->arena, &graph->meshes, line_mesh(graph, 1));
  graph->world = find_world(graph);
  return graph;
}

rd_graph *rd_graph_build(rd_ir *ir, MlirOperation function, const rd_transform_options *options) {
  return build(ir, function, options, true);
}

rd_graph *rd_graph_survey(rd_ir *ir, MlirOperation function) {
  static const rd_transform_options defaults = {0};
  return build(ir, function, &defaults, false);
}

rd_ops rd_global_functions(rd_ir *ir, MlirOperation module) {
  rd_ops functions = rd_functions(ir, module), global = {0};
  if (rd_is_per_rank(module))
    return global;
  for (int f = 0; f < functions.count; f++) {
    MlirBlock body = rd_body(functions.items[f], 0);
    if (mlirBlockIsNull(body))
      continue;
    if (mlirBlockIsNull(mlirBlockGetNextInRegion(body)))
      RD_PUSH(ir->arena, &global, functions.items[f]);
    else
      rd_op_error(ir, functions.items[f], "a function must have one block; use scf ops to branch");
  }
  return global;
}
