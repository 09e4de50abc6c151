/* A matrix that is split by columns has no flat counterpart in blocks, so flattening it would move
 * all of it. The readers of such a reshape are made to work on the matrix:
 *
 *   argmax(reshape(x: [4, 6{a}] -> [24]), iota(24))    ->    argmax(x, 6 * row + column)
 */
#include "transforms/propagate/unflatten.h"

#include "transforms/graph/candidates.h"
#include "transforms/propagate/spread.h"
#include "transforms/rewrite/flattened.h"

/* Splits reach a later reshape only once the earlier ones are out of their way. */
enum { MAX_ROUNDS = 8 };

static bool loses_blocks(rd_graph *graph, const rd_node *reshape) {
  const rd_pin *read = reshape->pins.items[0];
  if (!rd_node_is_placed(read->tensor->maker->node))
    return false;
  const rd_tiling *before = rd_tiling_plain(&graph->store, rd_pin_tiling(read->tensor->maker));
  const rd_choice *nearest = rd_choice_adopt(graph, NULL, read, before, false);
  if (!nearest)
    return true;
  for (int d = 0; d < before->layout.dim_count; d++)
    if (nearest->tilings[0]->cuts[d] != before->cuts[d])
      return true;
  const redist_layout *after = &nearest->tilings[1]->layout;
  for (int d = 0; d < after->dim_count; d++)
    if (!redist_dim_is_contiguous(&after->dims[d]))
      return true;
  return false;
}

static bool run_round(rd_ir *ir, MlirOperation function) {
  rd_graph *graph = rd_first_choices_near(ir, function, "redist.reshape");
  rd_map reshapes = {.arena = ir->arena};
  for (int n = 0; graph && n < graph->nodes.count; n++) {
    const rd_node *node = graph->nodes.items[n];
    if (rd_op_is(node->op, "redist.reshape") && rd_node_is_placed(node) &&
        loses_blocks(graph, node))
      rd_map_put(&reshapes, node->op.ptr, node);
  }
  return reshapes.count > 0 && rd_sink_reshapes(ir, function, &reshapes);
}

void rd_unflatten(rd_ir *ir, MlirOperation function) {
  int round = 0;
  while (round < MAX_ROUNDS && run_round(ir, function))
    round++;
}
