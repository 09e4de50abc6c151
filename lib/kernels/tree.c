/* Finished nodes wait on a stack until their sibling arrives, from a box or from another rank. */
#include "kernels/tree.h"

#include <string.h>

#ifndef REDIST_MAX_MESSAGE_BYTES
#define RT_TREE_MESSAGE_BYTES (1 << 30)
#else
#define RT_TREE_MESSAGE_BYTES REDIST_MAX_MESSAGE_BYTES
#endif

enum { RT_TREE_ROW_BYTES = 64 << 10, RT_TREE_TAG = 32000 };

static int rt_tree_floor_log2(int64_t value) {
  return 63 - __builtin_clzll((unsigned long long)value);
}

/* Lists the largest nodes that start in [low, high) and end by `limit`, and gives their count. */
static int rt_tree_list_nodes(rt_tree_node *nodes, int64_t low, int64_t high, int64_t limit) {
  int count = 0;
  while (low < high) {
    int level = rt_tree_floor_log2(low ? rd_min(limit - low, low & -low) : limit);
    nodes[count++] = (rt_tree_node){low, level};
    low += (int64_t)1 << level;
  }
  return count;
}

/* The global index at which a block starts. The block after the last starts at the end. */
static int64_t rt_tree_block_start(const rt_tree *tree, int64_t block) {
  if (block >= tree->block_count)
    return tree->extent;
  return rd_min(redist_block_origin(tree->layout, tree->spec->input_dim, block), tree->extent);
}

/* The rank that has another block of the dimension, and the same results. */
static int rt_tree_rank_of(const rt_tree *tree, int64_t block) {
  const redist_mesh *mesh = tree->layout->mesh;
  const redist_dim *dim = &tree->layout->dims[tree->spec->input_dim];
  int64_t position = tree->position;
  for (int p = dim->part_count - 1; p >= 0; p--) {
    int64_t size = redist_part_size(mesh, dim->parts[p]);
    position += (block % size - redist_part_coordinate(mesh, dim->parts[p], tree->position)) *
                redist_part_stride(mesh, dim->parts[p]);
    block /= size;
  }
  return redist_mesh_rank(mesh, position);
}

/* The ranks that split the dimension come to the same sizes. */
static int rt_tree_allocate(rt_context *context, rt_tree *tree) {
  /* A range has at most two nodes of each level, or one if it starts at 0; a rank holds two. */
  int64_t levels = rt_tree_floor_log2(tree->extent | 1) + 1, size = tree->spec->element->size;
  int64_t rows = tree->block_count > 1 ? 4 * levels : levels + 1;
  int64_t parts = (levels + 1) * RT_TREE_LANES;
  int64_t width = (tree->spec->scratch_bytes / size - parts) / rows;
  tree->most_width = rd_min(rd_min(width, RT_TREE_ROW_BYTES / size), tree->result_count);
  tree->rows = rt_allocate(context, rows * tree->most_width, size);
  tree->parts = rt_allocate(context, parts, size);
  return tree->rows && tree->parts ? RT_OK : RT_ERROR_NO_MEMORY;
}

RT_API int rt_tree_create(rt_context *context, const rt_tree_spec *spec, rt_tree *tree) {
  const redist_layout *input = rt_layout(context, spec->input_layout);
  const redist_layout *result = rt_layout(context, spec->result_layout);
  int64_t extents[REDIST_MAX_DIMS];
  *tree = (rt_tree){.comm = rt_comm(context),
                    .layout = input,
                    .position = redist_mesh_position(input->mesh, rt_rank(context)),
                    .block_count = redist_block_count(input, spec->input_dim),
                    .extent = input->dims[spec->input_dim].extent,
                    .result_count = redist_tile_extents(result, rt_rank(context), extents)};
  if (tree->position < 0 || tree->result_count <= 0) {
    tree->result_count = 0;
    return RT_OK;
  }
  RT_TRY(rt_wire_type_create(spec->element, &tree->wire));
  tree->spec = spec;
  tree->line = spec->line_dim < 0 ? 1 : extents[spec->line_dim];
  tree->block = redist_block_at(input, spec->input_dim, tree->position);
  tree->low = rt_tree_block_start(tree, tree->block);
  tree->high = rt_tree_block_start(tree, tree->block + 1);
  return rt_tree_allocate(context, tree);
}

RT_API void rt_tree_destroy(rt_tree *tree) {
  if (tree->spec)
    rt_wire_type_free(&tree->wire);
}

static char *rt_tree_row(const rt_tree *tree, int row) {
  return (char *)tree->rows + row * tree->width * tree->spec->element->size;
}

/* Adds a node whose values are in a free row, and climbs while the parent is complete. */
static void rt_tree_push(rt_tree *tree, rt_tree_node node, int row) {
  for (;; node.level++) {
    bool is_right = node.start >> node.level & 1;
    int top = tree->node_count - 1;
    if (is_right && top >= 0 && tree->nodes[top].level == node.level) {
      tree->spec->absorb(rt_tree_row(tree, top), rt_tree_row(tree, row), tree->width);
      row = --tree->node_count;
      node.start = tree->nodes[row].start;
    } else if (is_right || node.start == 0 ||
               node.start + ((int64_t)1 << node.level) < tree->extent) {
      break;
    }
  }
  if (row != tree->node_count)
    memcpy(rt_tree_row(tree, tree->node_count), rt_tree_row(tree, row),
           (size_t)(tree->width * tree->spec->element->size));
  tree->nodes[tree->node_count++] = node;
}

static int rt_tree_message(rt_tree *tree, bool sending, int64_t block, int first_row, int rows) {
  int64_t size = tree->spec->element->size, most = rd_max(RT_TREE_MESSAGE_BYTES / size, 1);
  int peer = rt_tree_rank_of(tree, block);
  for (int64_t done = 0, cells = rows * tree->width; done < cells; done += most) {
    int count = (int)(rd_min(most, cells - done) * tree->wire.repeats);
    char *at = rt_tree_row(tree, first_row) + done * size;
    RT_TRY(RT_MPI(sending ? MPI_Send(at, count, tree->wire.type, peer, RT_TREE_TAG, tree->comm)
                          : MPI_Recv(at, count, tree->wire.type, peer, RT_TREE_TAG, tree->comm,
                                     MPI_STATUS_IGNORE)));
  }
  return RT_OK;
}

/* Takes the nodes of `count` blocks from the rank of the first. Their range says which they are. */
static int rt_tree_receive_nodes(rt_tree *tree, int64_t block, int64_t count) {
  rt_tree_node nodes[RT_TREE_MAX_NODES];
  int64_t low = rt_tree_block_start(tree, block), high = rt_tree_block_start(tree, block + count);
  int node_count = rt_tree_list_nodes(nodes, low, high, high == tree->extent ? 2 * high : high);
  int first_row = tree->node_count;
  RT_TRY(rt_tree_message(tree, false, block, first_row, node_count));
  for (int n = 0; n < node_count; n++)
    rt_tree_push(tree, nodes[n], first_row + n);
  return RT_OK;
}

/* Up a binomial tree of blocks to the first, whose row 0 is then the root, and down again. */
static int rt_tree_exchange(rt_tree *tree) {
  if (tree->node_count > 0) { /* Only the last can climb: its right half may lie past the end. */
    int last = --tree->node_count;
    rt_tree_push(tree, tree->nodes[last], last);
  }
  int64_t block = tree->block, span = 1;
  for (; span < tree->block_count && !(block & span); span *= 2)
    if (block + span < tree->block_count)
      RT_TRY(rt_tree_receive_nodes(tree, block + span, span));
  if (block > 0) {
    RT_TRY(rt_tree_message(tree, true, block - span, 0, tree->node_count));
    RT_TRY(rt_tree_message(tree, false, block - span, 0, 1));
  }
  for (span /= 2; span > 0; span /= 2)
    if (block + span < tree->block_count)
      RT_TRY(rt_tree_message(tree, true, block + span, 0, 1));
  return RT_OK;
}

RT_API void rt_tree_start(rt_tree *tree) {
  tree->status = RT_OK;
  tree->batch = (rt_tree_batch){0};
}

/* Along the lines, then down to the next lines. */
static rt_tree_batch rt_tree_batch_across(const rt_tree *tree) {
  const rt_tree_batch *last = &tree->batch;
  int64_t most = rd_min(tree->line, tree->most_width);
  most = tree->spec->has_panel ? rd_min(most, RT_TREE_PANEL) : most;
  int64_t line = last->result / tree->line, column = last->result % tree->line + last->columns;
  if (column == tree->line) {
    line += last->lines;
    column = 0;
  }
  return (rt_tree_batch){line * tree->line + column,
                         rd_min(tree->most_width / most, tree->result_count / tree->line - line),
                         rd_min(most, tree->line - column)};
}

/* Runs have an odd length, so that the lanes do not compete for the same sets of the cache. */
static rt_tree_batch rt_tree_batch_in_lanes(const rt_tree *tree) {
  int64_t result = tree->batch.result + tree->batch.lines * tree->batch.columns;
  int64_t width = rd_min(tree->most_width, tree->result_count - result);
  if (width < RT_TREE_LANES)
    return (rt_tree_batch){result, width, 1};
  return (rt_tree_batch){result, RT_TREE_LANES, (width / RT_TREE_LANES - 1) | 1};
}

RT_API bool rt_tree_next_batch(rt_tree *tree) {
  if (tree->result_count == 0 || tree->status != RT_OK)
    return false;
  tree->batch = tree->spec->in_lanes ? rt_tree_batch_in_lanes(tree) : rt_tree_batch_across(tree);
  tree->width = tree->batch.lines * tree->batch.columns;
  tree->boxes_done = 0;
  tree->node_count = rt_tree_list_nodes(tree->nodes, tree->low, tree->high, tree->high);
  return tree->width > 0;
}

static rt_tree_box rt_tree_box_of_batch(const rt_tree *tree) {
  return (rt_tree_box){.low = tree->low,
                       .high = tree->high,
                       .stride = tree->width,
                       .cells = tree->rows,
                       .result = tree->batch.result,
                       .count = tree->batch.columns,
                       .result_step = tree->batch.columns};
}

/* The node and result of that cell of the rows. Each lane has a subtree, or else the whole node. */
static rt_tree_box rt_tree_box_of_cell(const rt_tree *tree, int64_t cell) {
  rt_tree_node node = tree->nodes[cell / tree->width];
  int64_t size = (int64_t)1 << node.level;
  int64_t part = tree->spec->splits_nodes ? size / RT_TREE_LANES : 0;
  return (rt_tree_box){.low = node.start,
                       .high = node.start + (part ? part : size),
                       .stride = RT_TREE_LANES,
                       .cells = tree->parts,
                       .result = tree->batch.result + cell % tree->width,
                       .count = 1,
                       .index_step = part};
}

static void rt_tree_collect_cell(rt_tree *tree, int64_t cell) {
  int64_t size = tree->spec->element->size;
  char *parts = tree->parts;
  for (int step = 1; step < RT_TREE_LANES && tree->box.index_step; step *= 2)
    for (int left = 0; left < RT_TREE_LANES; left += 2 * step)
      tree->spec->absorb(parts + left * size, parts + (left + step) * size, 1);
  memcpy(rt_tree_row(tree, 0) + cell * size, parts, (size_t)size);
}

RT_API bool rt_tree_next_box(rt_tree *tree) {
  bool by_cell = tree->spec->in_lanes && tree->width < RT_TREE_LANES;
  int64_t done = tree->boxes_done++;
  if (by_cell && done > 0)
    rt_tree_collect_cell(tree, done - 1);
  if (done == (by_cell ? tree->width * tree->node_count : 1)) {
    tree->status = rt_tree_exchange(tree);
    return false;
  }
  tree->box = by_cell ? rt_tree_box_of_cell(tree, done) : rt_tree_box_of_batch(tree);
  return true;
}
