/* People split a tensor because it may not fit on one rank. Each warning is at the op that first
 * needs such a tensor whole; what follows from that is not reported again. */
#include "transforms/propagate/warn.h"

#include <inttypes.h>

#include "ir/call.h"
#include "transforms/prices/prices.h"
#include "transforms/prices/supply.h"

static bool is_whole(rd_graph *graph, const rd_tensor *tensor, const rd_tiling *tiling) {
  return tiling->tile >= rd_whole_cells(graph, tensor);
}

/* A `?` extent counts as 1. */
static double known_bytes(const rd_tensor *tensor) {
  double bytes = (double)tensor->element->size;
  for (int d = 0; d < tensor->dim_count; d++)
    bytes *= tensor->extents[d] < 0 ? 1 : (double)tensor->extents[d];
  return bytes;
}

static bool may_be_large(const rd_tensor *tensor) {
  for (int d = 0; d < tensor->dim_count; d++)
    if (tensor->extents[d] < 0)
      return true;
  return known_bytes(tensor) > RD_SLIGHT_BYTES;
}

static const char *size_text(rd_graph *graph, const rd_tensor *tensor) {
  rd_text text = {.arena = graph->arena};
  rd_text_printf(&text, "%.0f", known_bytes(tensor));
  for (int d = 0; d < tensor->dim_count; d++)
    if (tensor->extents[d] < 0)
      rd_text_printf(&text, " * ?%" PRId64, REDIST_SIZE(tensor->extents[d]));
  return rd_text_string(&text);
}

static const char *cause_of(const rd_pin *pin) {
  const rd_node *node = pin->node;
  if (pin->makes && rd_pin_tiling(pin)->layout.partial_count)
    return "each rank computes a share of every cell";
  if (!pin->makes && rd_op_is(pin->user, "tensor.extract"))
    return "it is read at indices that are known only at run time";
  if (node->kind == RD_NODE_CARRIED)
    return "control flow carries it in one layout, and no split suits all its uses";
  if (node->kind == RD_NODE_RESULT)
    return "the result has no layout, and no split reaches it";
  if (node->transposes)
    return "this op needs each line on one rank";
  if (rd_op_is(node->op, "redist.reshape"))
    return "its split has no counterpart in the other shape";
  if (rd_op_is(node->op, "redist.index_update") && !pin->makes && pin->operand > 0)
    return "any rank may own the cell that an update goes to";
  for (int l = 0; l < node->loops.count && !pin->makes; l++)
    if (node->choice->work->cuts[l]->blocks > 1)
      return "each rank's part of this op reads all of it";
  return "no split of this op is cheaper than running all of it on each rank";
}

static void warn(rd_graph *graph, const rd_pin *pin) {
  rd_op_warning(graph->ir, pin->node->op, "a rank holds the whole of a split %s, %s bytes: %s",
                rd_type_text(graph->ir, mlirValueGetType(pin->tensor->value)),
                size_text(graph, pin->tensor), cause_of(pin));
}

/* The first reader that is given all of the tensor; NULL if an annotation asks for that. */
static const rd_pin *gathering_reader(rd_graph *graph, const rd_tensor *tensor, rd_supply *supply) {
  const rd_pin *first = NULL;
  rd_find_supply(graph, tensor, rd_pin_tiling(tensor->maker), supply);
  for (int r = tensor->readers.count - 1; r >= 0; r--) {
    const rd_pin *pin = tensor->readers.items[r];
    if (!is_whole(graph, tensor, supply->served.items[rd_find_want(pin, rd_pin_tiling(pin))]))
      continue;
    if (pin->node->annotation)
      return NULL;
    first = pin;
  }
  return first;
}

/* `explained` says of each tensor before this one whether its being whole needs no more words. */
static bool follows_a_gather(rd_graph *graph, const rd_node *node, const bool *explained) {
  for (int p = 0; p < node->pins.count; p++) {
    const rd_pin *pin = node->pins.items[p];
    if (!pin->makes && explained[pin->tensor->index] &&
        is_whole(graph, pin->tensor, rd_pin_tiling(pin)))
      return true;
  }
  return false;
}

static void warn_if_whole(rd_graph *graph, const rd_tensor *tensor, rd_supply *supply,
                          bool *explained) {
  const rd_node *maker = tensor->maker->node;
  bool made_whole = is_whole(graph, tensor, rd_pin_tiling(tensor->maker));
  bool follows = made_whole && follows_a_gather(graph, maker, explained);
  explained[tensor->index] = follows || tensor->split_by_user;
  if (follows || !tensor->split_by_user)
    return;
  const rd_pin *cause = made_whole ? tensor->maker : gathering_reader(graph, tensor, supply);
  if (cause && !cause->node->annotation && !cause->node->unruled)
    warn(graph, cause);
}

/* A call's rule may well ask for other changes of layout. */
static bool is_split_against_rule(const rd_pin *pin) {
  const rd_tiling *made = rd_pin_tiling(pin->tensor->maker);
  bool split = pin->node->kind != RD_NODE_LOCAL;
  for (int d = 0; d < pin->tensor->dim_count; d++)
    split |= made->cuts[d]->dim.part_count > 0 && rd_pin_tiling(pin)->tile > made->tile &&
             (!pin->dims[d].loop_count || pin->node->loops.items[pin->dims[d].first_loop].whole);
  return split;
}

static const char *unruled_part(rd_graph *graph, const rd_node *node) {
  if (node->kind == RD_NODE_GENERIC)
    return "a subscript of this op";
  return rd_format(graph->arena, node->kind == RD_NODE_LOCAL ? "a dimension of '%s'" : "'%s'",
                   rd_op_is(node->op, "redist.call") ? rd_call_read(graph->ir, node->op).callee
                                                     : rd_op_name(graph->ir, node->op));
}

/* Any size counts here, since the user can give the op a rule or write it another way. */
static void warn_if_unruled(rd_graph *graph, const rd_node *node) {
  double bytes = 0;
  for (int p = 0; p < node->pins.count; p++) {
    const rd_tensor *tensor = node->pins.items[p]->tensor;
    if (rd_node_is_placed(tensor->maker->node) && is_split_against_rule(node->pins.items[p]))
      bytes +=
          (double)tensor->element->size *
          rd_change_traffic(graph, tensor, rd_pin_tiling(tensor->maker), node->choice->tilings[p])
              .cells;
  }
  if (bytes > 0)
    rd_op_warning(graph->ir, node->op,
                  "no rule splits %s, so it runs replicated; this moves %.0f bytes to each rank",
                  unruled_part(graph, node), bytes);
}

void rd_warn_of_whole_tensors(rd_graph *graph) {
  rd_supply supply = {0};
  bool *explained = RD_NEW(graph->arena, bool, graph->tensors.count);
  for (int t = 0; t < graph->tensors.count; t++) {
    const rd_tensor *tensor = graph->tensors.items[t];
    if (rd_node_is_placed(tensor->maker->node) && may_be_large(tensor))
      warn_if_whole(graph, tensor, &supply, explained);
  }
  for (int n = 0; n < graph->nodes.count; n++)
    if (graph->nodes.items[n]->unruled && rd_node_is_placed(graph->nodes.items[n]))
      warn_if_unruled(graph, graph->nodes.items[n]);
}
