/* The table of op rules, and the short ones. */
#include "transforms/rules/rules.h"

#include "transforms/rules/annotation.h"
#include "transforms/rules/call.h"
#include "transforms/rules/extend.h"
#include "transforms/rules/generic.h"
#include "transforms/rules/indexed.h"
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

/* Gives the loop along the op's dimension. */
static rd_loop *follow_lines(rd_graph *graph, rd_node *node) {
  for (int i = 0; i < mlirOperationGetNumResults(node->op); i++) {
    rd_follow_all(graph, rd_add_read(graph, node, node->op, i));
    rd_follow_all(graph, rd_add_make(graph, node, rd_result(node->op, i)));
  }
  node->transposes = true;
  return &node->loops.items[rd_integer_of(rd_attribute(node->op, "dimension"), 0)];
}

/* Elementwise in all but one dimension. */
static void along_dimension_rule(rd_graph *graph, rd_node *node) {
  rd_loop *along = follow_lines(graph, node);
  along->whole = true;
  for (int s = 0; s < node->pins.count; s++)
    node->pins.items[s]->dims[along - node->loops.items] = (rd_dim_rule){0};
}

static void routed_sort_rule(rd_graph *graph, rd_node *node) {
  follow_lines(graph, node)->contiguous = true;
  node->routing = RD_ROUTED_SORT;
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
    {"redist.index_update", RD_NODE_LOCAL, rd_update_rule, 1.0 / 4},
    {"redist.routed_update", RD_NODE_LOCAL, rd_update_rule, 1.0 / 4},
    {"redist.routed_lookup", RD_NODE_LOCAL, rd_routed_lookup_rule, 1.0 / 4},
    {"redist.routed_search", RD_NODE_LOCAL, rd_routed_search_rule, 8},
    {"redist.routed_sort", RD_NODE_LOCAL, routed_sort_rule, 8},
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
