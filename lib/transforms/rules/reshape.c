/* The rule of redist.reshape: the factors that its two shapes share, from the major end.
 *
 *   [24, 16] -> [2, 12, 16]   loops 2, 12, 16
 *   [6, 4]   -> [4, 6]        loop 2; the rest stays whole
 */
#include "transforms/rules/reshape.h"

#include "support/checked.h"

/* A place in one of the two shapes. */
typedef struct {
  rd_pin *pin;
  int dim;
  int64_t left; /* What remains of the dimension's extent. */
} cursor;

/* Moves on to a dimension with something left; false at the end. */
static bool advance(cursor *at) {
  while (at->left == 1 && at->dim + 1 < at->pin->tensor->dim_count)
    at->left = at->pin->tensor->extents[++at->dim];
  return at->left != 1;
}

static void follow(cursor *at, int loop) {
  rd_dim_rule *dim = &at->pin->dims[at->dim];
  if (dim->loop_count++ == 0)
    dim->first_loop = loop;
}

/* Leaves whole what remains of both dimensions and those after them, until the shapes meet. */
static void skip_to_boundary(cursor sides[2]) {
  int64_t covered[2] = {sides[0].left, sides[1].left};
  sides[0].left = sides[1].left = 1;
  while (covered[0] != covered[1]) {
    int behind = covered[1] < covered[0];
    if (!advance(&sides[behind]) || sides[behind].left < 0 || covered[behind] < 0) {
      for (int s = 0; s < 2; s++)
        sides[s] = (cursor){sides[s].pin, sides[s].pin->tensor->dim_count, 1};
      return;
    }
    covered[behind] *= sides[behind].left;
    sides[behind].left = 1;
  }
}

void rd_reshape_rule(rd_graph *graph, rd_node *node) {
  cursor sides[2] = {{rd_add_read(graph, node, node->op, 0), -1, 1},
                     {rd_add_make(graph, node, rd_result(node->op, 0)), -1, 1}};
  node->moves = true;
  for (int s = 0; s < 2; s++)
    for (int d = 0; d < sides[s].pin->tensor->dim_count; d++)
      if (sides[s].pin->tensor->extents[d] == 0)
        return;
  while (advance(&sides[0]) && advance(&sides[1])) {
    int64_t a = sides[0].left, b = sides[1].left;
    int64_t shared = a == b ? a : a < 0 || b < 0 ? 1 : rd_gcd(a, b);
    if (shared == 1) {
      skip_to_boundary(sides);
      continue;
    }
    int loop = rd_add_loop(graph, node, (rd_loop){.extent = shared});
    for (int s = 0; s < 2; s++) {
      follow(&sides[s], loop);
      sides[s].left = a == b ? 1 : sides[s].left / shared;
    }
  }
}
