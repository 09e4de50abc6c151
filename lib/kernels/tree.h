/* Reductions in an order that only the global index decides.
 *
 * The tree is binary, and its node of level L at i * 2^L covers 2^L consecutive indices; a node
 * whose right half lies past the end is its left half. Generated code works out the largest nodes
 * that lie in this rank's block, and ranks exchange only those:
 *
 *   for (rt_tree_start(tree); rt_tree_next_batch(tree);) {
 *     while (rt_tree_next_box(tree))
 *       (store the nodes that tree->box asks for)
 *     (store the batch's results, from the roots in tree->rows)
 *   }
 *   return tree->status;
 */
#ifndef RT_TREE_H
#define RT_TREE_H

#include "kernels/tree_operator.h"
#include "runtime/program/runtime.h"
#include "runtime/transport/mpi/signature.h"
#include "support/checked.h"

enum {
  RT_TREE_LANES = 8,      /* The stretches of leaves that are read side by side. */
  RT_TREE_PANEL = 128,    /* The most columns in a batch that has a panel. */
  RT_TREE_MAX_NODES = 130 /* A range has at most two largest nodes of each level. */
};

/* Static data. A result is one element of the result tile, and a line those that differ only along
 * `line_dim`, after which every extent is 1. */
typedef struct {
  void (*absorb)(void *left, const void *right, int64_t count);
  const redist_element *element; /* Of a node. */
  int input_layout, input_dim;   /* The dimension that is reduced. */
  int result_layout, line_dim;
  bool in_lanes;
  bool splits_nodes; /* The lanes heed `index_step`. */
  bool has_panel;    /* Lines share an input, so a batch takes a little of many. */
  int64_t scratch_bytes;
} rt_tree_spec;

/* Across, the results from `result` on, `columns` of them in each of `lines` lines. In lanes,
 * `lines` consecutive runs of `columns` results, which a row holds column by column. */
typedef struct {
  int64_t result, lines, columns;
} rt_tree_batch;

/* Asks for the largest nodes in [low, high), the nth in the row `cells + n * stride`. Across, that
 * is for each result of the batch. Lane l does it for `count` results from `result + l *
 * result_step`, with leaves that lie `l * index_step` further on. */
typedef struct {
  int64_t low, high, stride;
  void *cells;
  int64_t result, count, result_step, index_step;
} rt_tree_box;

typedef struct {
  int64_t start;
  int level;
} rt_tree_node;

typedef struct {
  const rt_tree_spec *spec;
  MPI_Comm comm;
  rt_wire_type wire;
  const redist_layout *layout;
  int64_t position, block, block_count;
  int64_t extent, low, high; /* Of the whole dimension, and this rank's block. */
  int64_t result_count, line, most_width;
  void *rows, *parts;

  /* One run. Row n holds nodes[n] for each of the batch's `width` results. */
  rt_tree_batch batch;
  rt_tree_box box;
  int64_t width, boxes_done;
  rt_tree_node nodes[RT_TREE_MAX_NODES];
  int node_count, status;
} rt_tree;

/* Whether a whole node of `size` leaves starts there. */
RT_SCALAR bool rt_tree_has_node(int64_t at, int64_t high, int64_t size) {
  return at % size == 0 && high - at >= size;
}

/* Whether the node of `size` leaves before `end` is a right half, whose left is not below `low`. */
RT_SCALAR bool rt_tree_has_sibling(int64_t low, int64_t end, int64_t size) {
  return !(end & size) && end - size - low >= size;
}

/* How far ahead to prefetch, or 0. The processor foresees eight long rows, but not eight short. */
RT_SCALAR int64_t rt_tree_rows_ahead(int64_t row_length, int64_t size) {
  return row_length * size < 2048 ? 8 + 4096 / (row_length * size) : 0;
}

/* Local. Memory belongs to the context. */
RT_API int rt_tree_create(rt_context *context, const rt_tree_spec *spec, rt_tree *tree);
/* Accepts a zeroed tree. */
RT_API void rt_tree_destroy(rt_tree *tree);

RT_API void rt_tree_start(rt_tree *tree);
RT_API bool rt_tree_next_batch(rt_tree *tree);
/* False once the first row holds the batch's roots, of which an extent of 0 has none. Collective
 * over the ranks that split the dimension. */
RT_API bool rt_tree_next_box(rt_tree *tree);

#endif
