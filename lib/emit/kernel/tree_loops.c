/* A kernel takes the leaves in order, eight at a time where they make a node. It pushes each node
 * on a stack of rows, and combines the top two while they are siblings.
 *
 * Eight stretches of one array are read side by side, but fewer of several arrays: stretches that
 * lie a multiple of 4 KiB apart compete for one set of the cache, which holds eight lines. */
#include "emit/kernel/tree_loops.h"

#include "emit/text/types.h"

/* The runtime cuts no line this short, unless memory is limited. */
enum { SHORT_LINE = 64 };

static rd_code *code_of(const rd_tree *tree) {
  return &tree->kernel->body;
}

static int loop_of_dim(const rd_tree *tree, int dim) {
  return tree->form.output->subscripts[dim].loop;
}

static const char **name_of_dim(const rd_tree *tree, int dim) {
  return &tree->loops[loop_of_dim(tree, dim)].variable;
}

static const char *result_extent(const rd_tree *tree, int dim) {
  return rd_tile_extent(&tree->kernel->scope, tree->form.result, dim);
}

static void close_blocks(const rd_tree *tree, int count) {
  while (count-- > 0)
    rd_close(code_of(tree));
}

static void write_unrolled(const rd_tree *tree) {
  int depth = code_of(tree)->depth;
  for (int d = 0; d <= tree->form.line_dim; d++)
    if (loop_of_dim(tree, d) >= 0)
      rd_open_loop(code_of(tree), *name_of_dim(tree, d), result_extent(tree, d));
  rd_tree_write_node(tree, rd_format(tree->function->arena, "const %s root", tree->type), "0",
                     (int)rd_loop_size(&tree->form.generic, tree->form.loop), NULL);
  rd_tree_write_result(tree, "root");
  close_blocks(tree, code_of(tree)->depth - depth);
}

/* Sets the indices of the result's first `dim_count` dimensions from a row-major position. */
static void write_indices(const rd_tree *tree, const char *type, int dim_count,
                          const char *position) {
  for (int d = dim_count - 1; d >= 0; d--) {
    if (loop_of_dim(tree, d) < 0)
      continue;
    const char *index = *name_of_dim(tree, d), *extent = result_extent(tree, d);
    if (d > 0)
      rd_line(code_of(tree), "%s%s = %s %% %s;", type, index, position, extent);
    else
      rd_line(code_of(tree), "%s%s = %s;", type, index, position);
    position = rd_format(tree->function->arena, "%s / %s", position, extent);
  }
}

static void open_boxes(const rd_tree *tree) {
  rd_open(code_of(tree), "while (rt_tree_next_box(tree))");
  rd_line(code_of(tree), "const rt_tree_box box = tree->box;");
}

/* The loop over a box's leaves. `write` fills `width` cells from `top` with nodes of one of the
 * `sizes`, which end with 1. */
static void write_stack(const rd_tree *tree, const char *first_cell, const char *width,
                        const int *sizes, void (*write)(const rd_tree *tree, int size)) {
  rd_code *code = code_of(tree);
  rd_line(code, "%s *top = (%s *)box.cells + %s;", tree->type, tree->type, first_cell);
  rd_open(code, "for (int64_t at = box.low, size; at < box.high; top += box.stride)");
  int depth = code->depth;
  for (int i = 0; i == 0 || sizes[i - 1] > 1; i++) {
    if (i > 0)
      rd_else(code);
    if (sizes[i] > 1)
      rd_open(code, "if (rt_tree_has_node(at, box.high, %d))", sizes[i]);
    rd_line(code, "size = %d;", sizes[i]);
    write(tree, sizes[i]);
  }
  close_blocks(tree, code->depth - depth);
  rd_open(code,
          "for (at += size; rt_tree_has_sibling(box.low, at, size); size *= 2, top -= box.stride)");
  rd_line(code, "%s_rows(top - box.stride, top, %s);", tree->pair, width);
  close_blocks(tree, 2);
}

/* Across. */

/* Opens two loops, over `count` lines from `first` and over their columns. */
static void open_lines(const rd_tree *tree, const char *first, const char *count) {
  rd_open_loop(code_of(tree), "line", count);
  write_indices(tree, "const int64_t ", tree->form.line_dim,
                rd_format(tree->function->arena, "(%s + line)", first));
  rd_open_loop(code_of(tree), "column", "columns");
}

/* Whatever the input's order in memory, its panel is dense and stays in the first-level cache. */
static void write_panel(const rd_tree *tree) {
  const rd_tile *tile = rd_tile_of(tree->function, tree->form.panel->value);
  rd_line(code_of(tree), "_Alignas(32) %s panel[8][RT_TREE_PANEL];",
          rd_value_type(tree->function->module, tile->element));
  open_lines(tree, "first_line + done", "1");
  rd_line(code_of(tree), "RT_TREE_UNROLL");
  rd_open_loop(code_of(tree), "leaf", "8");
  rd_tree_write_input(tree, "panel[leaf][column]", "at - low + leaf", tree->form.panel);
  close_blocks(tree, 3);
}

static void write_prefetches(const rd_tree *tree) {
  rd_code *code = code_of(tree);
  rd_open(code, "for (int64_t leaf = 0; ahead && leaf < size; leaf++)");
  rd_line(code, "const int64_t index = at - low + ahead + leaf;");
  rd_open(code, "for (int64_t column = 0; column < columns; column += 64 / sizeof *top)");
  for (int i = 0; i < tree->streams.count; i++)
    rd_line(code, "RT_TREE_PREFETCH(%s);", tree->streams.items[i]);
  close_blocks(tree, 2);
}

static void write_nodes_across(const rd_tree *tree, int size) {
  bool from_panel = size == 8 && tree->form.panel;
  if (from_panel)
    write_panel(tree);
  open_lines(tree, "first_line + done", "lines");
  rd_tree_write_node(tree, "top[line * columns + column]", "at - low", size,
                     from_panel ? "panel[leaf][column]" : NULL);
  close_blocks(tree, 1);
  if (size > 2 && tree->streams.count > 0)
    write_prefetches(tree);
  close_blocks(tree, 1);
}

static void write_across(rd_tree *tree) {
  rd_code *code = code_of(tree);
  rd_strings extents = {0};
  for (int d = tree->form.group_dim; d < tree->form.line_dim; d++)
    RD_PUSH(tree->function->arena, &extents, result_extent(tree, d));
  const char *line = result_extent(tree, tree->form.line_dim);
  int64_t length = tree->form.result->shape.items[tree->form.line_dim];
  bool is_short = length > 0 && length <= SHORT_LINE && tree->function->schedule->memory_limit < 0;
  *name_of_dim(tree, tree->form.line_dim) = "(first_column + column)";
  tree->streams = rd_tree_streams(tree);
  rd_line(code, "const int64_t first_line = batch.result / %s, first_column = batch.result %% %s;",
          line, line);
  rd_line(code, "const int64_t columns = %s, group = %s;", is_short ? line : "batch.columns",
          extents.count ? rd_join(tree->function->arena, extents, " * (int64_t)") : "1");
  rd_line(code, "const int64_t ahead = rt_tree_rows_ahead(group * columns, sizeof *roots);");
  open_boxes(tree);
  rd_open(code, "for (int64_t done = 0, lines; done < batch.lines; done += lines)");
  rd_line(code, "lines = rt_least(batch.lines - done, group - (first_line + done) %% group);");
  write_stack(tree, "done * columns", "lines * columns",
              (int[]){tree->streams.count > 1 && !tree->form.panel ? 4 : 8, 2, 1},
              write_nodes_across);
  close_blocks(tree, 2);
  open_lines(tree, "first_line", "batch.lines");
  rd_tree_write_result(tree, "roots[line * columns + column]");
  close_blocks(tree, 2);
}

/* In lanes. */

static void open_lanes(const rd_tree *tree) {
  rd_line(code_of(tree), "RT_TREE_UNROLL");
  rd_open_loop(code_of(tree), "lane", "RT_TREE_LANES");
}

/* Sets `nodes` to eight nodes of eight leaves. The nth starts at `first` where `counter` is n. */
static void write_eights(const rd_tree *tree, const char *nodes, const char *counter,
                         const char *first) {
  rd_code *code = code_of(tree);
  redist_arena *arena = tree->function->arena;
  rd_line(code, "%s leaves[8][8];", tree->type);
  rd_line(code, "RT_TREE_UNROLL");
  rd_open_loop(code, counter, "8");
  rd_line(code, "RT_TREE_ROLLED");
  rd_open_loop(code, "leaf", "8");
  rd_tree_write_leaf(tree, rd_format(arena, "leaves[%s][leaf]", counter),
                     rd_format(arena, "%s + leaf", first), NULL);
  close_blocks(tree, 2);
  rd_line(code, "RT_TREE_EIGHTS_%s(%s, %s, leaves);", tree->type, nodes, tree->symbol);
}

/* For a `size` that is a higher power of 8. Two lanes go at a time, 64 leaves a turn. */
static void write_long_nodes(const rd_tree *tree, const char *first, int size) {
  rd_code *code = code_of(tree);
  int parts = size / 64;
  rd_line(code, "_Alignas(32) %s nodes[RT_TREE_LANES * %d][8];", tree->type, parts);
  rd_open(code, "for (unsigned turn = 0; turn < RT_TREE_LANES * %d; turn++)", parts);
  rd_line(code, "const int64_t lane = turn / %d * 2 + turn %% 2, part = turn / 2 %% %d;", 2 * parts,
          parts);
  write_eights(tree, rd_format(tree->function->arena, "nodes[lane * %d + part]", parts), "eighth",
               rd_format(tree->function->arena, "%s + 64 * part + 8 * eighth", first));
  rd_close(code);
  rd_open(code, "for (int64_t rows = %d; rows > 1; rows /= 8)", parts);
  rd_open_loop(code, "row", "rows");
  rd_line(code, "RT_TREE_EIGHTS_%s(nodes[row], %s, nodes + 8 * row);", tree->type, tree->symbol);
  close_blocks(tree, 2);
  rd_line(code, "RT_TREE_EIGHTS_%s(top, %s, nodes);", tree->type, tree->symbol);
}

static const int *sizes_in_lanes(const rd_tree *tree) {
  static const int sizes[] = {4096, 512, 8, 1};
  int64_t extent = tree->form.input->layout->dims[tree->form.input_dim].extent;
  bool in_twos = tree->symbol && tree->form.streams.count > 1;
  const int *size = sizes;
  while (*size > 8 && (!in_twos || (extent != REDIST_DYNAMIC && extent < *size)))
    size++;
  return size;
}

static void write_nodes_in_lanes(const rd_tree *tree, int size) {
  rd_code *code = code_of(tree);
  const char *first = tree->form.splits_nodes ? "at - low + lane * box.index_step" : "at - low";
  if (size == 1 || !tree->symbol) {
    open_lanes(tree);
    rd_tree_write_node(tree, "top[lane]", first, size, NULL);
    rd_close(code);
  } else if (size == 8) {
    write_eights(tree, "top", "lane", first);
  } else {
    write_long_nodes(tree, first, size);
  }
}

/* Moves a lane's indices to its next result, dividing only where a line starts. */
static void write_step(const rd_tree *tree, const char *position) {
  if (tree->form.line_dim > 0)
    rd_open(code_of(tree), "if (step == 0 || ++%s == %s)", *name_of_dim(tree, tree->form.line_dim),
            result_extent(tree, tree->form.line_dim));
  write_indices(tree, "", tree->form.line_dim + 1, position);
  close_blocks(tree, tree->form.line_dim > 0);
}

static void write_in_lanes(const rd_tree *tree) {
  rd_code *code = code_of(tree);
  for (int d = 0; d <= tree->form.line_dim; d++) {
    int loop = loop_of_dim(tree, d);
    if (loop < 0)
      continue;
    rd_line(code, "int64_t %s[RT_TREE_LANES] = {0};", tree->loops[loop].variable);
    tree->loops[loop].variable =
        rd_format(tree->function->arena, "%s[lane]", tree->loops[loop].variable);
  }
  open_boxes(tree);
  rd_open_loop(code, "step", "box.count");
  if (tree->form.line_dim >= 0) {
    open_lanes(tree);
    write_step(tree, "(box.result + lane * box.result_step + step)");
    rd_close(code);
  }
  write_stack(tree, "step * RT_TREE_LANES", "RT_TREE_LANES", sizes_in_lanes(tree),
              write_nodes_in_lanes);
  close_blocks(tree, 2);
  rd_open_loop(code, "lane", "batch.lines");
  rd_open_loop(code, "step", "batch.columns");
  write_step(tree, "(batch.result + lane * batch.columns + step)");
  rd_tree_write_result(tree, "roots[step * RT_TREE_LANES + lane]");
  close_blocks(tree, 2);
}

void rd_tree_write_loops(rd_tree *tree) {
  rd_code *code = code_of(tree);
  tree->loops = rd_loop_names(tree->function->arena, tree->form.generic.loop_count);
  tree->loops[tree->form.loop].variable = "index";
  for (int d = tree->form.line_dim + 1; d < tree->form.output->dim_count; d++)
    if (loop_of_dim(tree, d) >= 0)
      *name_of_dim(tree, d) = NULL;
  if (tree->form.walk == RD_TREE_UNROLLED) {
    write_unrolled(tree);
    return;
  }
  rd_line(code, "const int64_t low = tree->low;");
  rd_line(code, "const %s *roots = tree->rows;", tree->type);
  rd_open(code, "for (rt_tree_start(tree); rt_tree_next_batch(tree);)");
  rd_line(code, "const rt_tree_batch batch = tree->batch;");
  if (tree->form.walk == RD_TREE_ACROSS)
    write_across(tree);
  else
    write_in_lanes(tree);
  rd_close(code);
  rd_line(code, "return tree->status;");
}
