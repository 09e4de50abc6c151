/* The kernel of a tree reduction, and what it needs of the runtime. */
#include "emit/kernel/tree.h"

#include <string.h>

#include "emit/kernel/tree_loops.h"
#include "emit/text/types.h"
#include "ir/layouts.h"
#include "layout/compare.h"
#include "schedule/form/ops.h"
#include "support/checked.h"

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
  if (!tree->form.custom)
    rd_line(&code, "RT_TREE_REQUIRE_EXACT_ROUNDING;");
  rd_blank(&function->kernels);
  rd_code_append(&function->kernels, &code);
}

/* Trees that combine alike share an operator. Keys end in a null byte, unlike functions' names. */
static void emit_operator(rd_tree *tree) {
  rd_module *module = tree->function->module;
  tree->type = rd_value_type(module, tree->form.result->element);
  tree->symbol = rd_op_is(tree->form.combine, "arith.addf")   ? "+"
                 : rd_op_is(tree->form.combine, "arith.mulf") ? "*"
                                                              : NULL;
  const char *callee = rd_string_of(module->ir, rd_attribute(tree->form.combine, "combiner"));
  const char *key = rd_format(module->arena, "%s %s %s", rd_op_name(module->ir, tree->form.combine),
                              tree->form.result->element->name, callee ? callee : "");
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
  const redist_element *node = tree->form.result->element;
  if (rd_is_half(node))
    node = rd_element_of_type(ir, tree->form.op, mlirF32TypeGet(ir->context));
  const char *element = rd_element_table(function->module, node), *state = NULL;
  const char *spec = rd_new_name(function->module, "%s_tree", function->prefix);
  rd_line(
      &function->kernels,
      "static const rt_tree_spec %s = {.absorb = %s_absorb, .element = &%s, .input_layout = %d, "
      ".input_dim = %d, .result_layout = %d, .line_dim = %d, .in_lanes = %d, .splits_nodes = %d, "
      ".has_panel = %d, .scratch_bytes = %lld};",
      spec, tree->pair, element, tree->form.input->layout_index, tree->form.input_dim,
      tree->form.result->layout_index, tree->form.line_dim, tree->form.walk == RD_TREE_IN_LANES,
      tree->form.splits_nodes, tree->form.panel != NULL,
      (long long)rd_tree_scratch_bytes(tree->form.op));
  rd_member *member = rd_add_member(function, "rt_tree", "tree", &state);
  member->create = rd_format(function->arena, "rt_tree_create(context, &%s, &%s)", spec, state);
  member->destroy = rd_format(function->arena, "rt_tree_destroy(&%s)", state);
  return state;
}

/* A rank receives at most two nodes of each level from each of its children, and one root. */
static void report(const rd_tree *tree) {
  const redist_layout *layout = tree->form.input->layout;
  if (layout->dims[tree->form.input_dim].part_count == 0)
    return;
  int64_t cost = rd_tile_cells(tree->form.result), nodes = 0;
  if (cost >= 0 && rd_layout_is_static(layout)) {
    int64_t blocks = redist_block_count(layout, tree->form.input_dim);
    int64_t block = rd_ceil_divide(layout->dims[tree->form.input_dim].extent, blocks);
    for (int64_t span = 1; span < blocks && block > 0; span *= 2)
      nodes += rd_min(block * span, 2 * (int64_t)(64 - __builtin_clzll(block * span)));
  }
  if (cost < 0 || !rd_layout_is_static(layout) || !rd_multiply(cost, nodes + 1, &cost))
    cost = -1;
  rd_add_communication(tree->function, tree->form.op,
                       (rd_communication){.name = "tree_reduce",
                                          .from = layout,
                                          .to = tree->form.result->layout,
                                          .element = tree->form.result->element,
                                          .cost = cost});
}

void rd_emit_tree(rd_scope *run, MlirOperation op) {
  rd_ir *ir = run->module->ir;
  rd_tree tree = {.function = run->function};
  if (!rd_read_tree(run->function->schedule, op, &tree.form) ||
      rd_tile_cells(tree.form.result) == 0)
    return;
  bool unrolled = tree.form.walk == RD_TREE_UNROLLED;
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
