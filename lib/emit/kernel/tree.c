/* Checks the op, chooses how its kernel walks the leaves, and declares what the runtime needs. */
#include "emit/kernel/tree.h"

#include <string.h>

#include "emit/forms.h"
#include "emit/kernel/tree_loops.h"
#include "emit/text/types.h"
#include "ir/layouts.h"
#include "layout/compare.h"
#include "support/checked.h"

enum {
  SCRATCH_BYTES = 2 << 20,
  LIMITED_SCRATCH_BYTES = 32 << 10,
  MOST_STREAMS = 8,     /* Rows that the processor fetches ahead side by side. */
  SHORT_REDUCTION = 15, /* With up to this many leaves, lanes spend their time on the ends. */
  LEAST_FOR_PANEL = 8,  /* Lines, and columns. */
  MANY_RESULTS = 512    /* Lanes may then idle for the last few. */
};

static int only_reduction_loop(const rd_generic *generic) {
  int found = -1;
  for (int l = 0; l < generic->loop_count; l++) {
    if (generic->reduces[l] && found >= 0)
      return -1;
    found = generic->reduces[l] ? l : found;
  }
  return found;
}

static int dim_of_loop(const rd_access *access, int loop) {
  for (int d = 0; d < access->dim_count; d++)
    if (access->subscripts[d].loop == loop)
      return d;
  return -1;
}

static bool is_plain_blocks(const redist_dim *dim) {
  return redist_dim_is_contiguous(dim) && !dim->halo_low && !dim->halo_high && !dim->window.stride;
}

static bool find_input(rd_tree *tree) {
  for (int i = 0; i < tree->generic.input_count; i++) {
    tree->input = rd_tile_of(tree->function, tree->generic.accesses[i].value);
    tree->input_dim = dim_of_loop(&tree->generic.accesses[i], tree->loop);
    if (tree->input_dim >= 0 && is_plain_blocks(&tree->input->layout->dims[tree->input_dim]))
      return true;
  }
  return false;
}

static bool output_has_other_loops(const rd_tree *tree) {
  for (int l = 0; l < tree->generic.loop_count; l++)
    if (l != tree->loop && dim_of_loop(tree->output, l) < 0)
      return false;
  for (int d = 0; d < tree->output->dim_count; d++)
    if (tree->output->subscripts[d].loop < 0 && tree->result->shape.items[d] != 1)
      return false;
  return true;
}

/* Gives what is wrong with the op, or NULL. */
static const char *analyse(rd_tree *tree) {
  tree->loop = only_reduction_loop(&tree->generic);
  if (tree->loop < 0 || tree->generic.output_count != 1)
    return "one reduction loop and one output";
  tree->output = &tree->generic.accesses[tree->generic.input_count];
  tree->result = rd_tile_of(tree->function, rd_result(tree->op, 0));
  if (!output_has_other_loops(tree) || tree->result->layout->partial_count > 0)
    return "a result that has every other loop and no pending reduction";
  if (!find_input(tree))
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

static bool follows_dim(const rd_tree *tree, const rd_access *access, int dim) {
  int loop = tree->output->subscripts[dim].loop;
  return loop >= 0 && rd_access_follows(access, loop);
}

/* Whether a line of results follows the input through memory. */
static bool is_along_lines(const rd_tree *tree, const rd_access *access) {
  int dim = last_long_dim(rd_tile_of(tree->function, access->value));
  return dim >= 0 &&
         follows_dim(tree, &(rd_access){.dim_count = 1, .subscripts = &access->subscripts[dim]},
                     tree->line_dim);
}

static bool is_long(const rd_tree *tree, int dim) {
  return dim >= 0 &&
         rd_typical_extent(tree->function->module->ir, tree->result->value, dim) >= LEAST_FOR_PANEL;
}

/* Whether many lines read the same elements of the input, as in a matrix product. */
static bool is_shared(const rd_tree *tree, const rd_access *access) {
  int dim = tree->line_dim;
  return is_long(tree, dim) && is_long(tree, dim - 1) && follows_dim(tree, access, dim) &&
         !follows_dim(tree, access, dim - 1);
}

/* The first input that has the reduction loop and passes the test, or NULL. */
static const rd_access *find_access(const rd_tree *tree,
                                    bool (*test)(const rd_tree *, const rd_access *)) {
  for (int i = 0; tree->line_dim >= 0 && i < tree->generic.input_count; i++) {
    const rd_access *access = &tree->generic.accesses[i];
    if (rd_body_reads(tree->op, i) && rd_access_follows(access, tree->loop) && test(tree, access))
      return access;
  }
  return NULL;
}

static double count_results(const rd_tree *tree) {
  double count = 1;
  for (int d = 0; d < tree->result->shape.count; d++)
    count *= (double)rd_typical_extent(tree->function->module->ir, tree->result->value, d);
  return count;
}

/* Lines go side by side if they lie inside the reduced dimension. */
static int first_inner_dim(const rd_tree *tree, const rd_access *input) {
  int dim = tree->line_dim, reduced = dim_of_loop(input, tree->loop);
  while (dim > 0 && dim_of_loop(input, tree->output->subscripts[dim - 1].loop) > reduced)
    dim--;
  return dim;
}

static void choose_walk(rd_tree *tree) {
  tree->line_dim = last_long_dim(tree->result);
  tree->panel = find_access(tree, is_shared);
  const rd_access *across = tree->panel ? tree->panel : find_access(tree, is_along_lines);
  int64_t leaves = rd_loop_size(tree->function, &tree->generic, tree->loop);
  bool whole = tree->input->layout->dims[tree->input_dim].part_count == 0;
  if (whole && leaves > 0 && leaves <= (across ? MOST_STREAMS : SHORT_REDUCTION)) {
    tree->walk = RD_TREE_UNROLLED;
  } else if (across) {
    tree->walk = RD_TREE_ACROSS;
    tree->group_dim = tree->panel ? tree->line_dim - 1 : first_inner_dim(tree, across);
  } else {
    tree->walk = RD_TREE_IN_LANES;
    tree->splits_nodes =
        !rd_layout_is_static(tree->result->layout) || count_results(tree) < MANY_RESULTS;
  }
}

static void define_operator(const rd_tree *tree) {
  rd_function *function = tree->function;
  /* Apart from the kernels for now, since the op may add a function to them. */
  rd_code code = rd_code_start(function->arena, 0);
  rd_scope scope = rd_new_scope(function, &code);
  rd_open(&code, "RT_SCALAR %s %s(%s left, %s right)", tree->type, tree->pair, tree->type,
          tree->type);
  if (tree->symbol)
    rd_line(&code, "return left %s right;", tree->symbol);
  else
    rd_line(&code, "return %s;", rd_tree_combine(tree, &scope, "left", "right"));
  rd_close(&code);
  rd_line(&code, "RT_TREE_OPERATOR(%s, %s)", tree->pair, tree->type);
  if (!tree->custom)
    rd_line(&code, "RT_TREE_REQUIRE_EXACT_ROUNDING;");
  rd_blank(&function->kernels);
  rd_code_append(&function->kernels, &code);
}

/* Trees that combine alike share an operator. Keys end in a null byte, unlike functions' names. */
static void emit_operator(rd_tree *tree) {
  rd_module *module = tree->function->module;
  tree->type = rd_value_type(module, tree->result->element);
  tree->symbol = rd_op_is(tree->combine, "arith.addf")   ? "+"
                 : rd_op_is(tree->combine, "arith.mulf") ? "*"
                                                         : NULL;
  const char *callee = rd_string_of(module->ir, rd_attribute(tree->combine, "combiner"));
  const char *key = rd_format(module->arena, "%s %s %s", rd_op_name(module->ir, tree->combine),
                              tree->result->element->name, callee ? callee : "");
  tree->pair = rd_map_get_bytes(&module->scalar_functions, key, strlen(key) + 1);
  if (tree->pair)
    return;
  tree->pair = rd_new_name(module, "%s_pair", tree->function->prefix);
  rd_map_put_bytes(&module->scalar_functions, key, strlen(key) + 1, tree->pair);
  define_operator(tree);
}

/* Gives the plan's rt_tree. */
static const char *emit_state(const rd_tree *tree) {
  rd_function *function = tree->function;
  rd_ir *ir = function->module->ir;
  const redist_element *node = tree->result->element;
  if (rd_is_half(node))
    node = rd_element_of_type(ir, tree->op, mlirF32TypeGet(ir->context));
  const char *element = rd_element_table(function->module, node), *state = NULL;
  const char *spec = rd_new_name(function->module, "%s_tree", function->prefix);
  int64_t scratch = function->memory_limit >= 0 ? LIMITED_SCRATCH_BYTES : SCRATCH_BYTES;
  if (function->scratch_bytes >= 0)
    function->scratch_bytes += scratch;
  rd_line(
      &function->kernels,
      "static const rt_tree_spec %s = {.absorb = %s_absorb, .element = &%s, .input_layout = %d, "
      ".input_dim = %d, .result_layout = %d, .line_dim = %d, .in_lanes = %d, .splits_nodes = %d, "
      ".has_panel = %d, .scratch_bytes = %lld};",
      spec, tree->pair, element, tree->input->layout_index, tree->input_dim,
      tree->result->layout_index, tree->line_dim, tree->walk == RD_TREE_IN_LANES,
      tree->splits_nodes, tree->panel != NULL, (long long)scratch);
  rd_member *member = rd_add_member(function, "rt_tree", "tree", &state);
  member->create = rd_format(function->arena, "rt_tree_create(context, &%s, &%s)", spec, state);
  member->destroy = rd_format(function->arena, "rt_tree_destroy(&%s)", state);
  return state;
}

/* A rank receives at most two nodes of each level from each of its children, and one root. */
static void report(const rd_tree *tree) {
  const redist_layout *layout = tree->input->layout;
  if (layout->dims[tree->input_dim].part_count == 0)
    return;
  int64_t cost = rd_tile_cells(tree->result), nodes = 0;
  if (cost >= 0 && rd_layout_is_static(layout)) {
    int64_t blocks = redist_block_count(layout, tree->input_dim);
    int64_t block = rd_ceil_divide(layout->dims[tree->input_dim].extent, blocks);
    for (int64_t span = 1; span < blocks && block > 0; span *= 2)
      nodes += rd_min(block * span, 2 * (int64_t)(64 - __builtin_clzll(block * span)));
  }
  if (cost < 0 || !rd_layout_is_static(layout) || !rd_multiply(cost, nodes + 1, &cost))
    cost = -1;
  rd_add_communication(tree->function, tree->op,
                       (rd_communication){.name = "tree_reduce",
                                          .from = layout,
                                          .to = tree->result->layout,
                                          .element = tree->result->element,
                                          .cost = cost});
}

void rd_emit_tree(rd_scope *run, MlirOperation op) {
  rd_ir *ir = run->module->ir;
  rd_tree tree = {.function = run->function, .op = op, .generic = rd_generic_read(ir, op)};
  const char *kind = rd_string_of(ir, rd_attribute(op, "redist.tree"));
  const char *lack = kind ? analyse(&tree) : "a string value";
  if (lack) {
    rd_op_error(ir, op, "redist.tree needs %s", lack);
    return;
  }
  if (rd_tile_cells(tree.result) == 0)
    return;
  tree.custom = strcmp(kind, "custom") == 0;
  choose_walk(&tree);
  bool unrolled = tree.walk == RD_TREE_UNROLLED;
  rd_require(run->module, unrolled ? "kernels/tree_operator.h" : "kernels/tree.h");
  emit_operator(&tree);
  rd_kernel *kernel = tree.kernel = rd_kernel_begin(run, op);
  if (unrolled) {
    rd_tree_write_loops(&tree);
    rd_kernel_finish(kernel, "tree_reduce");
    return;
  }
  kernel->large_linkage = "RT_TREE_KERNEL";
  rd_kernel_parameter(kernel, "rt_tree *", "tree", rd_format(ir->arena, "&%s", emit_state(&tree)));
  rd_tree_write_loops(&tree);
  rd_emit_checked(run->function, rd_kernel_end(kernel, "int", "tree_reduce"));
  report(&tree);
}
