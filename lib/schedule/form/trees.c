/* A linalg.generic with redist.tree, and the way in which its kernel walks the leaves. */
#include "schedule/form/trees.h"

#include <string.h>

#include "layout/compare.h"

enum {
  MOST_STREAMS = 8,     /* Rows that the processor fetches ahead side by side. */
  SHORT_REDUCTION = 15, /* With up to this many leaves, lanes spend their time on the ends. */
  LEAST_FOR_PANEL = 8,  /* Lines, and columns. */
  MANY_RESULTS = 512    /* Lanes may then idle for the last few. */
};

static const char *const walk_names[] = {
    [RD_TREE_IN_LANES] = "lanes", [RD_TREE_ACROSS] = "across", [RD_TREE_UNROLLED] = "unrolled"};

static int only_reduction_loop(const rd_generic *generic) {
  int found = -1;
  for (int l = 0; l < generic->loop_count; l++) {
    if (generic->reduces[l] && found >= 0)
      return -1;
    found = generic->reduces[l] ? l : found;
  }
  return found;
}

static bool is_plain_blocks(const redist_dim *dim) {
  return redist_dim_is_contiguous(dim) && !dim->halo_low && !dim->halo_high && !dim->window.stride;
}

static bool find_input(const rd_schedule *schedule, rd_tree_form *tree) {
  for (int i = 0; i < tree->generic.input_count; i++) {
    tree->input = rd_tile_in(schedule, tree->generic.accesses[i].value);
    tree->input_dim = rd_dim_of_loop(&tree->generic.accesses[i], tree->loop);
    if (tree->input_dim >= 0 && is_plain_blocks(&tree->input->layout->dims[tree->input_dim]))
      return true;
  }
  return false;
}

static bool output_has_other_loops(const rd_tree_form *tree) {
  for (int l = 0; l < tree->generic.loop_count; l++)
    if (l != tree->loop && rd_dim_of_loop(tree->output, l) < 0)
      return false;
  for (int d = 0; d < tree->output->dim_count; d++)
    if (tree->output->subscripts[d].loop < 0 && tree->result->shape.items[d] != 1)
      return false;
  return true;
}

/* Gives what is wrong with the op, or NULL. */
static const char *analyse(const rd_schedule *schedule, rd_tree_form *tree) {
  tree->loop = only_reduction_loop(&tree->generic);
  if (tree->loop < 0 || tree->generic.output_count != 1)
    return "one reduction loop and one output";
  tree->output = &tree->generic.accesses[tree->generic.input_count];
  tree->result = rd_tile_in(schedule, rd_result(tree->op, 0));
  if (!output_has_other_loops(tree) || tree->result->layout->partial_count > 0)
    return "a result that has every other loop and no pending reduction";
  if (!find_input(schedule, tree))
    return "an input that holds the reduction loop in contiguous blocks with no halo";
  tree->combine = rd_combiner_of(tree->op, &tree->generic, 0);
  bool in_order =
      !rd_op_is(tree->combine, "redist.combine") ||
      mlirValueEqual(rd_operand(tree->combine, 1), rd_term_of(tree->op, &tree->generic, 0));
  return !mlirOperationIsNull(tree->combine) && in_order ? NULL
                                                         : "a body that yields op(out, term)";
}

/* The last dimension that may be longer than 1, or -1. */
static int last_long_dim(const rd_tile *tile) {
  int dim = tile->shape.count - 1;
  while (dim >= 0 && tile->shape.items[dim] == 1)
    dim--;
  return dim;
}

static bool follows_dim(const rd_tree_form *tree, const rd_access *access, int dim) {
  int loop = tree->output->subscripts[dim].loop;
  return loop >= 0 && rd_access_follows(access, loop);
}

/* Whether a line of results follows the input through memory. */
static bool is_along_lines(const rd_schedule *schedule, const rd_tree_form *tree,
                           const rd_access *access) {
  int dim = last_long_dim(rd_tile_in(schedule, access->value));
  return dim >= 0 &&
         follows_dim(tree, &(rd_access){.dim_count = 1, .subscripts = &access->subscripts[dim]},
                     tree->line_dim);
}

static bool is_long(const rd_schedule *schedule, const rd_tree_form *tree, int dim) {
  return dim >= 0 && rd_typical_extent(schedule->ir, tree->result->value, dim) >= LEAST_FOR_PANEL;
}

/* Whether many lines read the same elements of the input, as in a matrix product. */
static bool is_shared(const rd_schedule *schedule, const rd_tree_form *tree,
                      const rd_access *access) {
  int dim = tree->line_dim;
  return is_long(schedule, tree, dim) && is_long(schedule, tree, dim - 1) &&
         follows_dim(tree, access, dim) && !follows_dim(tree, access, dim - 1);
}

/* The first input that has the reduction loop and passes the test, or NULL. */
static const rd_access *find_access(const rd_schedule *schedule, const rd_tree_form *tree,
                                    bool (*test)(const rd_schedule *, const rd_tree_form *,
                                                 const rd_access *)) {
  for (int i = 0; tree->line_dim >= 0 && i < tree->generic.input_count; i++) {
    const rd_access *access = &tree->generic.accesses[i];
    if (rd_body_reads(tree->op, i) && rd_access_follows(access, tree->loop) &&
        test(schedule, tree, access))
      return access;
  }
  return NULL;
}

static double count_results(const rd_schedule *schedule, const rd_tree_form *tree) {
  double count = 1;
  for (int d = 0; d < tree->result->shape.count; d++)
    count *= (double)rd_typical_extent(schedule->ir, tree->result->value, d);
  return count;
}

/* Lines go side by side if they lie inside the reduced dimension. */
static int first_inner_dim(const rd_tree_form *tree, const rd_access *input) {
  int dim = tree->line_dim, reduced = rd_dim_of_loop(input, tree->loop);
  while (dim > 0 && rd_dim_of_loop(input, tree->output->subscripts[dim - 1].loop) > reduced)
    dim--;
  return dim;
}

/* Whether the cell's indices are just all the loops that run, and zeros. */
static bool is_stream(const rd_tree_form *tree, rd_load load, rd_indices point) {
  int loops = 0, others = load.tile->shape.count;
  for (int d = 0; d < load.tile->shape.count; d++)
    others -=
        mlirAffineExprIsAConstant(load.cell[d]) && !mlirAffineConstantExprGetValue(load.cell[d]);
  for (int loop = 0; loop < tree->generic.loop_count; loop++) {
    bool found = !mlirAffineExprIsADim(point[loop]);
    loops += !found;
    for (int d = 0; d < load.tile->shape.count; d++)
      found = found || mlirAffineExprEqual(load.cell[d], point[loop]);
    if (!found)
      return false;
  }
  return loops == others;
}

static bool can_unroll(const rd_tree_form *tree, int64_t most) {
  int64_t leaves = rd_loop_size(&tree->generic, tree->loop);
  return tree->input->layout->dims[tree->input_dim].part_count == 0 && leaves > 0 && leaves <= most;
}

/* Fills in all but the walk, and finds an input that vectors can run across, if there is one. */
static bool start_tree(const rd_schedule *schedule, MlirOperation op, rd_tree_form *tree,
                       const rd_access **across) {
  rd_ir *ir = schedule->ir;
  *tree = (rd_tree_form){.op = op, .generic = rd_generic_read(ir, op)};
  const char *kind = rd_string_of(ir, rd_attribute(op, "redist.tree"));
  const char *lack = kind ? analyse(schedule, tree) : "a string value";
  if (lack) {
    rd_op_error(ir, op, "redist.tree needs %s", lack);
    return false;
  }
  tree->custom = strcmp(kind, "custom") == 0;
  tree->line_dim = last_long_dim(tree->result);
  tree->panel = find_access(schedule, tree, is_shared);
  *across = tree->panel ? tree->panel : find_access(schedule, tree, is_along_lines);
  return true;
}

void rd_choose_tree_walk(const rd_schedule *schedule, MlirOperation op) {
  rd_tree_form tree;
  const rd_access *across = NULL;
  if (!start_tree(schedule, op, &tree, &across))
    return;
  rd_tree_walk walk = can_unroll(&tree, across ? MOST_STREAMS : SHORT_REDUCTION) ? RD_TREE_UNROLLED
                      : across                                                   ? RD_TREE_ACROSS
                                                                                 : RD_TREE_IN_LANES;
  rd_set_attribute(op, RD_WALK, rd_string_attribute(schedule->ir, walk_names[walk]));
}

bool rd_read_tree(const rd_schedule *schedule, MlirOperation op, rd_tree_form *tree) {
  const rd_access *across = NULL;
  if (!start_tree(schedule, op, tree, &across))
    return false;
  rd_loads loads = rd_loads_of(schedule, op);
  for (int i = 0; i < loads.count; i++)
    if (is_stream(tree, loads.items[i], rd_own_point(schedule->ir, &tree->generic)))
      RD_PUSH(schedule->ir->arena, &tree->streams, loads.items[i]);
  const char *walk = rd_has_attribute(op, RD_WALK)
                         ? rd_string_of(schedule->ir, rd_attribute(op, RD_WALK))
                         : walk_names[RD_TREE_IN_LANES];
  if (walk && strcmp(walk, walk_names[RD_TREE_UNROLLED]) == 0 &&
      can_unroll(tree, SHORT_REDUCTION)) {
    tree->walk = RD_TREE_UNROLLED;
  } else if (walk && strcmp(walk, walk_names[RD_TREE_ACROSS]) == 0 && across) {
    tree->walk = RD_TREE_ACROSS;
    tree->group_dim = tree->panel ? tree->line_dim - 1 : first_inner_dim(tree, across);
  } else if (walk && strcmp(walk, walk_names[RD_TREE_IN_LANES]) == 0) {
    tree->panel = NULL;
    tree->splits_nodes =
        !rd_layout_is_static(tree->result->layout) || count_results(schedule, tree) < MANY_RESULTS;
  } else {
    return rd_op_error(schedule->ir, op,
                       RD_WALK
                       " must be \"lanes\", \"across\" if an input lies along "
                       "the result's lines, or \"unrolled\" for at most %d leaves on one rank",
                       SHORT_REDUCTION);
  }
  return true;
}
