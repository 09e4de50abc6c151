/* The redist-propagate pass. */
#include "transforms/graph/record.h"
#include "transforms/prices/prices.h"
#include "transforms/propagate/improve.h"
#include "transforms/propagate/long_fft.h"
#include "transforms/propagate/spread.h"
#include "transforms/rewrite/donations.h"
#include "transforms/rewrite/prepare.h"
#include "transforms/rules/build.h"

static void warn_if_unruled(rd_graph *graph, const rd_node *node) {
  if (!node->unruled || !rd_node_is_placed(node))
    return;
  double bytes = 0;
  for (int s = 0; s < node->pins.count; s++) {
    const rd_tensor *tensor = node->pins.items[s]->tensor;
    if (rd_node_is_placed(tensor->maker->node))
      bytes += (double)tensor->element->size *
               rd_change_traffic(graph, rd_pin_tiling(tensor->maker), node->choice->tilings[s]);
  }
  if (bytes > 0)
    rd_op_warning(graph->ir, node->op,
                  "no rule splits %s, so it runs replicated; this moves %.0f bytes to each rank",
                  node->kind == RD_NODE_GENERIC
                      ? "a subscript of this op"
                      : rd_format(graph->arena, "'%s'", rd_op_name(graph->ir, node->op)),
                  bytes);
}

static rd_graph *first_choices(rd_ir *ir, MlirOperation function,
                               const rd_transform_options *options) {
  rd_graph *graph = rd_prepare(ir, function) ? rd_graph_build(ir, function, options) : NULL;
  if (graph)
    rd_spread(graph);
  return graph;
}

bool rd_propagate(rd_ir *ir, MlirOperation module, const rd_transform_options *options) {
  int errors = ir->error_count;
  rd_ops functions = rd_global_functions(ir, module);
  for (int f = 0; f < functions.count; f++) {
    rd_integers donated = rd_tie_donations(ir, functions.items[f]);
    rd_graph *graph = first_choices(ir, functions.items[f], options);
    if (graph && rd_factor_long_ffts(graph))
      graph = first_choices(ir, functions.items[f], options);
    if (!graph)
      continue;
    rd_improve(graph);
    for (int n = 0; n < graph->nodes.count; n++)
      warn_if_unruled(graph, graph->nodes.items[n]);
    rd_write_choices(graph);
    rd_settle_donations(ir, functions.items[f], donated);
  }
  return ir->error_count == errors;
}
