/* The middle node of any range of nodes is the root of that range, and has its bounding box. */
#include "move/route/box_tree.h"

#include <stdlib.h>

#include "support/checked.h"

struct mv_box_node {
  int64_t key, box;
};

static int compare_keys(const void *left, const void *right) {
  const struct mv_box_node *a = left, *b = right;
  return (a->key > b->key) - (a->key < b->key);
}

static const mv_interval *box_at(const mv_box_tree *tree, int64_t node) {
  return tree->boxes + tree->nodes[node].box * tree->dim_count;
}

/* Halves the range along the dimension in which its boxes overlap least. */
static void build(mv_box_tree *tree, int64_t low, int64_t high, int sorted_dim) {
  if (low == high)
    return;
  int64_t middle = low + (high - low) / 2;
  mv_interval *bounds = tree->bounds + middle * tree->dim_count;
  int best = -1;
  double least = 0;
  for (int d = 0; d < tree->dim_count; d++) {
    double lengths = 0;
    bounds[d] = box_at(tree, low)[d];
    for (int64_t node = low; node < high; node++) {
      mv_interval own = box_at(tree, node)[d];
      bounds[d] = (mv_interval){rd_min(bounds[d].begin, own.begin), rd_max(bounds[d].end, own.end)};
      lengths += (double)(own.end - own.begin);
    }
    double depth = lengths / (double)(bounds[d].end - bounds[d].begin);
    if (best < 0 || depth < least) {
      best = d;
      least = depth;
    }
  }
  if (best != sorted_dim) {
    for (int64_t node = low; node < high; node++)
      tree->nodes[node].key = box_at(tree, node)[best].begin + box_at(tree, node)[best].end;
    qsort(tree->nodes + low, (size_t)(high - low), sizeof *tree->nodes, compare_keys);
  }
  build(tree, low, middle, best);
  build(tree, middle + 1, high, best);
}

mv_box_tree mv_box_tree_of(redist_arena *arena, int dim_count, int64_t count,
                           const mv_interval *boxes) {
  mv_box_tree tree = {dim_count, count, boxes, RD_NEW(arena, struct mv_box_node, count),
                      RD_NEW(arena, mv_interval, count * dim_count)};
  for (int64_t node = 0; node < count; node++)
    tree.nodes[node].box = node;
  build(&tree, 0, count, -1);
  return tree;
}

static bool meet(const mv_interval *a, const mv_interval *b, int dim_count) {
  for (int d = 0; d < dim_count; d++)
    if (a[d].begin >= b[d].end || b[d].begin >= a[d].end)
      return false;
  return true;
}

static void find(const mv_box_tree *tree, int64_t low, int64_t high, const mv_interval *box,
                 redist_arena *arena, mv_words *found) {
  for (int64_t middle; low < high; low = middle + 1) {
    middle = low + (high - low) / 2;
    if (!meet(tree->bounds + middle * tree->dim_count, box, tree->dim_count))
      return;
    find(tree, low, middle, box, arena, found);
    if (meet(box_at(tree, middle), box, tree->dim_count))
      RD_PUSH(arena, found, tree->nodes[middle].box);
  }
}

void mv_box_tree_find(const mv_box_tree *tree, const mv_interval *box, redist_arena *arena,
                      mv_words *found) {
  found->count = 0;
  find(tree, 0, tree->count, box, arena, found);
}
