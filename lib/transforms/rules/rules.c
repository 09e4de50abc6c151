/* The table of op rules, and the short ones. */
#include "transforms/rules/rules.h"

#include <string.h>

#include "ir/shapes.h"
#include "transforms/analysis/algebra.h"
#include "transforms/rules/annotation.h"
#include "transforms/rules/call.h"
#include "transforms/rules/extend.h"
#include "transforms/rules/generic.h"
#include "transforms/rules/regions.h"
#include "transforms/rules/reshape.h"
#include "transforms/rules/shift.h"

static void same_rule(rd_graph *graph, rd_node *node) {
  rd_follow_all(graph, rd_add_read(graph, node, node->op, 0));
  rd_follow_all(graph, rd_add_make(graph, node, rd_result(node->op, 0)));
  node->moves = true;
  rd_read_annotation(graph, node);
}

static void barrier_rule(rd_graph *graph, rd_node *node) {
  rd_follow_all(graph, rd_add_read(graph, node, node->op, 0));
  rd_follow_all(graph, rd_add_make(graph, node, rd_result(node->op, 0)));
}

static void source_rule(rd_graph *graph, rd_node *node) {
  rd_pin *pin = rd_add_make(graph, node, rd_result(node->op, 0));
  if (node->kind == RD_NODE_EMPTY)
    rd_follow_all(graph, pin);
  node->remake_ops = 1;
}

/* Elementwise in all but one dimension. */
static void along_dimension_rule(rd_graph *graph, rd_node *node) {
  for (int i = 0; i < mlirOperationGetNumResults(node->op); i++) {
    rd_follow_all(graph, rd_add_read(graph, node, node->op, i));
    rd_follow_all(graph, rd_add_make(graph, node, rd_result(node->op, i)));
  }
  int64_t along = rd_integer_of(rd_attribute(node->op, "dimension"), 0);
  node->loops.items[along].whole = true;
  node->transposes = true;
  for (int s = 0; s < node->pins.count; s++)
    node->pins.items[s]->dims[along] = (rd_dim_rule){0};
}

static void insert_rule(rd_graph *graph, rd_node *node) {
  const rd_tensor *into = rd_follow_all(graph, rd_add_read(graph, node, node->op, 0))->tensor;
  rd_pin *source = rd_add_read(graph, node, node->op, 1);
  rd_follow_all(graph, rd_add_make(graph, node, rd_result(node->op, 0)));
  for (int d = 0; d < into->dim_count; d++) {
    int64_t offset;
    if (source->tensor->extents[d] == into->extents[d]) {
      source->dims[d] = rd_follows(d);
    } else if (rd_constant_integer(rd_operand(node->op, 2 + d), &offset)) {
      source->dims[d] = rd_follows(d);
      source->dims[d].shifted = true;
      source->dims[d].reach = (rd_reach){1, -offset, -offset, REDIST_EDGE_CLIP};
    }
  }
}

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

/* The loops run over the updates. Each indexed dimension of `into` has an idle loop of its own:
 * a rank that sees every update writes the cells that it owns. */
static void index_update_rule(rd_graph *graph, rd_node *node) {
  MlirOperation op = node->op;
  rd_integers dimensions = rd_integers_of(graph->ir, rd_attribute(op, "dimensions"));
  rd_integers spanned = rd_integers_of(graph->ir, rd_attribute(op, "index_dimensions"));
  rd_pin *into = rd_add_read(graph, node, op, 0);
  rd_follow_all(graph, rd_add_read(graph, node, op, 1));
  for (int i = 2; i < mlirOperationGetNumOperands(op); i++) {
    rd_pin *indices = rd_add_read(graph, node, op, i);
    for (int d = 0; d < spanned.count; d++)
      indices->dims[d] = rd_follows((int)spanned.items[d]);
  }
  rd_pin *result = rd_add_make(graph, node, rd_result(op, 0));
  bool standard = combiner_reduction(graph, op, &into->reduction) &&
                  !(graph->reproducible && rd_rounds(mlirValueGetType(rd_result(op, 0))));
  for (int l = 0; l < node->loops.count; l++) {
    node->loops.items[l].reduces = !rd_is_listed(dimensions, l);
    node->loops.items[l].whole = node->loops.items[l].reduces && !standard;
  }
  into->accumulates = result->accumulates = standard;
  result->reduction = into->reduction;
  for (int d = 0; d < dimensions.count; d++) {
    rd_loop own = {.extent = into->tensor->extents[d], .idle = true};
    int loop = dimensions.items[d] >= 0 ? (int)dimensions.items[d] : rd_add_loop(graph, node, own);
    into->dims[d] = result->dims[d] = rd_follows(loop);
  }
}

static void whole_rule(rd_graph *graph, rd_node *node) {
  for (int i = 0; i < mlirOperationGetNumOperands(node->op); i++)
    if (rd_is_tensor(rd_operand(node->op, i)))
      rd_add_read(graph, node, node->op, i);
  for (int i = 0; i < mlirOperationGetNumResults(node->op); i++)
    if (rd_is_tensor(rd_result(node->op, i)))
      rd_add_make(graph, node, rd_result(node->op, i));
}

static const struct {
  const char *name;
  rd_node_kind kind;
  void (*describe)(rd_graph *, rd_node *);
  double effort;
} rules[] = {
    {"linalg.generic", RD_NODE_GENERIC, rd_generic_rule, 1.0 / 8},
    {"redist.annotate", RD_NODE_ANNOTATE, same_rule, 0},
    {"redist.update_halo", RD_NODE_ANNOTATE, same_rule, 0},
    {"tensor.cast", RD_NODE_ANNOTATE, same_rule, 0},
    {"tensor.empty", RD_NODE_EMPTY, source_rule, 0},
    {"arith.constant", RD_NODE_CONSTANT, source_rule, 0},
    {"tensor.extract", RD_NODE_OPAQUE, whole_rule, 0},
    {"redist.barrier", RD_NODE_LOCAL, barrier_rule, 0},
    {"redist.reshape", RD_NODE_LOCAL, rd_reshape_rule, 0},
    {"redist.extend", RD_NODE_EXTEND, rd_extend_rule, 0},
    {"redist.insert", RD_NODE_LOCAL, insert_rule, 1.0 / 16},
    {"redist.shift", RD_NODE_LOCAL, rd_shift_rule, 1.0 / 16},
    {"redist.index_update", RD_NODE_LOCAL, index_update_rule, 1.0 / 4},
    {"redist.sort", RD_NODE_LOCAL, along_dimension_rule, 8},
    {"redist.call", RD_NODE_LOCAL, rd_call_rule, 1},
    {"redist.to_local", RD_NODE_REGION, rd_region_port_rule, 0},
    {"redist.to_global", RD_NODE_REGION, rd_region_port_rule, 0},
    {"redist.collective", RD_NODE_REGION, rd_collective_rule, 1},
    {"redist.fft", RD_NODE_LOCAL, along_dimension_rule, 2},
};

static bool hides_tensors(rd_ir *ir, MlirOperation op) {
  bool looks_up = rd_op_is(op, "linalg.generic");
  rd_ops nested = rd_nested_ops(ir, op);
  for (int i = 0; i < nested.count; i++)
    if (rd_op_touches(nested.items[i], rd_is_tensor) &&
        !(looks_up && rd_op_is(nested.items[i], "tensor.extract")))
      return true;
  return false;
}

static void keep_windows_contiguous(rd_node *node) {
  for (int s = 0; s < node->pins.count; s++)
    for (int d = 0; d < node->pins.items[s]->tensor->dim_count; d++) {
      rd_dim_rule dim = node->pins.items[s]->dims[d];
      if (dim.shifted && dim.loop_count)
        node->loops.items[dim.first_loop].contiguous = true;
    }
}

void rd_apply_rule(rd_graph *graph, MlirOperation op) {
  if (mlirOperationGetNumRegions(op) && hides_tensors(graph->ir, op))
    rd_op_error(graph->ir, op, "'%s' works on tensors inside its region, which is not supported",
                rd_op_name(graph->ir, op));
  if (!rd_op_touches(op, rd_is_tensor))
    return;
  for (size_t r = 0; r < RD_COUNT(rules); r++)
    if (rd_op_is(op, rules[r].name)) {
      rd_node *node = rd_add_node(graph, rules[r].kind, op);
      node->effort = rules[r].effort;
      rules[r].describe(graph, node);
      keep_windows_contiguous(node);
      return;
    }
  rd_node *node = rd_add_node(graph, RD_NODE_OPAQUE, op);
  node->unruled = true;
  whole_rule(graph, node);
}
