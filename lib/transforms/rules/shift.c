/* The loops run over the result. The source is taken in whatever layout it has, so its dimensions
 * only tell where splits flow: in each group, between the two that suit a split best. */
#include "transforms/rules/shift.h"

#include "dialect/shift.h"

enum { AMPLE_EXTENT = 1024 };

/* The most major dimension that is long, or else the longest; -1 if there is none to split. */
static int best_to_split(const rd_tensor *tensor, int first, int count) {
  int best = -1;
  for (int d = first; d < first + count; d++) {
    int64_t extent = tensor->extents[d];
    if (extent < 0 || extent >= AMPLE_EXTENT)
      return d;
    if (extent > (best < 0 ? 1 : tensor->extents[best]))
      best = d;
  }
  return best;
}

void rd_shift_rule(rd_graph *graph, rd_node *node) {
  const rd_tensor *into = rd_follow_all(graph, rd_add_read(graph, node, node->op, 0))->tensor;
  rd_pin *source = rd_add_read(graph, node, node->op, 1);
  rd_follow_all(graph, rd_add_make(graph, node, rd_result(node->op, 0)));
  source->as_made = true;
  node->groups = RD_NEW(graph->arena, rd_shift_groups, 1);
  *node->groups = rd_shift_groups_of(graph->ir, node->op);
  for (int g = 0, from = 0, to = 0; g < node->groups->count; g++) {
    rd_shift_group group = node->groups->items[g];
    int loop = best_to_split(into, to, group.to_dims);
    int best = best_to_split(source->tensor, from, group.from_dims);
    for (int d = from; d < from + group.from_dims && loop >= 0 && best >= 0; d++)
      source->dims[d] = (rd_dim_rule){.first_loop = loop, .loop_count = d == best, .loose = true};
    if (group.is_still && group.from_dims == 1 && group.to_dims == 1 &&
        source->tensor->extents[from] == into->extents[to])
      source->dims[from] = rd_follows(to);
    from += group.from_dims;
    to += group.to_dims;
  }
}

void rd_keep_shift_local(rd_node *node) {
  rd_pin *source = node->pins.items[1];
  source->as_made = false;
  for (int d = 0; d < source->tensor->dim_count; d++)
    if (source->dims[d].loose)
      source->dims[d] = (rd_dim_rule){0};
}
