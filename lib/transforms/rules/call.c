/* The rule of redist.call, from its text: each factor is a loop. */
#include "transforms/rules/call.h"

#include "ir/call.h"
#include "ir/split_rule.h"
#include "transforms/analysis/algebra.h"

static void describe_pin(rd_pin *pin, const rd_split_rule *rule) {
  for (int d = 0; d < pin->tensor->dim_count; d++) {
    rd_rule_dim dim = rule->terms[pin->index][d];
    if (dim.factor < 0)
      continue;
    pin->dims[d] = rd_follows(dim.factor);
    pin->node->loops.items[dim.factor].contiguous |= !rd_rule_dim_is_plain(dim);
    if (dim.halo_low || dim.halo_high) {
      pin->dims[d].shifted = true;
      pin->dims[d].reach =
          (rd_reach){1, -dim.halo_low, dim.halo_high, rule->factors.items[dim.factor].edge};
    }
  }
  pin->accumulates = pin->makes;
  pin->reduction = rule->reduction;
}

static void follow_rule(rd_graph *graph, rd_node *node) {
  rd_integers *shapes = RD_NEW(graph->arena, rd_integers, node->pins.count);
  bool keeps_order = false;
  for (int s = 0; s < node->pins.count; s++) {
    const rd_pin *pin = node->pins.items[s];
    for (int d = 0; d < pin->tensor->dim_count; d++)
      RD_PUSH(graph->arena, &shapes[s], pin->tensor->extents[d]);
    keeps_order |=
        graph->reproducible && pin->makes && rd_rounds(mlirValueGetType(pin->tensor->value));
  }
  rd_split_rule rule;
  if (!rd_split_rule_read(graph->ir, node->op, shapes, &rule))
    return;
  for (int f = 0; f < rule.factors.count; f++) {
    rd_factor factor = rule.factors.items[f];
    /* A library may round in another way when it is given another number of right-hand sides. */
    bool orders = factor.reduces || (factor.letter != '.' && rd_has_attribute(node->op, "library"));
    rd_add_loop(graph, node,
                (rd_loop){.extent = factor.extent,
                          .whole = factor.whole || (orders && keeps_order),
                          .contiguous = !factor.cyclic,
                          .reduces = factor.reduces});
  }
  for (int s = 0; s < node->pins.count; s++)
    describe_pin(node->pins.items[s], &rule);
}

void rd_call_rule(rd_graph *graph, rd_node *node) {
  rd_call call = rd_call_read(graph->ir, node->op);
  for (int i = 0; i < call.operands.count; i++)
    if (rd_is_tensor(call.operands.items[i]))
      rd_add_read(graph, node, node->op, i);
  for (int r = 0; r < call.results.count; r++)
    rd_add_make(graph, node, rd_result(node->op, r));
  node->live = call.effects;
  node->once = call.once;
  node->unruled = !call.once;
  if (call.rule)
    follow_rule(graph, node);
  else
    node->kind = RD_NODE_OPAQUE;
}
