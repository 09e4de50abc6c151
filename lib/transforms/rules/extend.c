/* The added cells are a halo of the operand, so readers go straight to that. */
#include "transforms/rules/extend.h"

#include "ir/shapes.h"

void rd_look_through_extend(rd_graph *graph, rd_pin *pin, MlirOperation extend) {
  rd_integers low = rd_integers_of(graph->ir, rd_attribute(extend, "low"));
  rd_integers high = rd_integers_of(graph->ir, rd_attribute(extend, "high"));
  rd_integers periodic = rd_integers_of(graph->ir, rd_attribute(extend, "periodic"));
  pin->tensor = rd_tensor_of(graph, rd_operand(extend, 0));
  for (int d = 0; d < pin->tensor->dim_count; d++) {
    rd_dim_rule *dim = &pin->dims[d];
    if (low.items[d] == 0 && high.items[d] == 0)
      continue;
    if (!dim->shifted)
      dim->reach = (rd_reach){.stride = 1};
    dim->shifted = true;
    dim->reach.first -= low.items[d];
    dim->reach.last -= low.items[d];
    dim->reach.edge = rd_is_listed(periodic, d) ? REDIST_EDGE_PERIODIC : REDIST_EDGE_ZERO;
  }
}

void rd_extend_rule(rd_graph *graph, rd_node *node) {
  rd_follow_all(graph, rd_add_make(graph, node, rd_result(node->op, 0)));
  rd_pin *input = rd_follow_all(graph, rd_add_read(graph, node, node->op, 0));
  rd_look_through_extend(graph, input, node->op);
}
