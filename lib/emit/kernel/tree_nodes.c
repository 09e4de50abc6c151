/* A leaf is the generic's body without the op that combines; a node is an expression of leaves. */
#include "emit/kernel/tree_nodes.h"

#include <string.h>

#include "emit/text/types.h"
#include "schedule/form/generics.h"

const char *rd_tree_combine(const rd_tree *tree, rd_scope *scope, const char *left,
                            const char *right) {
  rd_scope inner = rd_inner_scope(scope);
  rd_bind(&inner, rd_operand(tree->form.combine, 0), left);
  rd_bind(&inner, rd_operand(tree->form.combine, 1), right);
  rd_emit_op(&inner, tree->form.combine);
  return rd_scalar(&inner, rd_result(tree->form.combine, 0));
}

static const rd_index *subscripts_of(const rd_tree *tree, const rd_access *access) {
  return rd_subscripts_at(tree->function->arena, access, tree->form.generic.loop_count,
                          tree->loops);
}

static const char *value_of(const rd_tree *tree, rd_scope *point, const rd_access *access) {
  const rd_tile *tile = rd_tile_of(tree->function, access->value);
  return tile ? rd_tile_element(point, tile, subscripts_of(tree, access))
              : rd_scalar(point, access->value);
}

static rd_scope point_at(const rd_tree *tree, const char *index) {
  rd_scope point = rd_inner_scope(&tree->kernel->scope);
  point.loops = tree->loops;
  rd_line(point.code, "const int64_t index = %s;", index);
  return point;
}

void rd_tree_write_input(const rd_tree *tree, const char *cell, const char *index,
                         const rd_access *input) {
  rd_scope point = point_at(tree, index);
  rd_line(point.code, "%s = %s;", cell, value_of(tree, &point, input));
}

void rd_tree_write_leaf(const rd_tree *tree, const char *cell, const char *index,
                        const char *in_panel) {
  MlirBlock body = rd_body(tree->form.op, 0);
  rd_scope point = point_at(tree, index);
  for (int i = 0; i < tree->form.generic.input_count; i++) {
    const rd_access *input = &tree->form.generic.accesses[i];
    if (rd_body_reads(tree->form.op, i))
      rd_bind(&point, mlirBlockGetArgument(body, i),
              in_panel && input == tree->form.panel ? in_panel : value_of(tree, &point, input));
  }
  rd_ops ops = rd_block_ops(point.module->ir, body);
  for (int i = 0; i + 1 < ops.count; i++)
    if (!mlirOperationEqual(ops.items[i], tree->form.combine))
      rd_emit_op(&point, ops.items[i]);
  rd_line(point.code, "%s = %s;", cell,
          rd_scalar(&point, rd_term_of(tree->form.op, &tree->form.generic, 0)));
}

static const char *subtree(const rd_tree *tree, int first, int count) {
  if (count == 1)
    return rd_format(tree->function->arena, "leaves[%d]", first);
  int left = 1;
  while (2 * left < count)
    left *= 2;
  return rd_format(tree->function->arena, "%s(%s, %s)", tree->pair, subtree(tree, first, left),
                   subtree(tree, first + left, count - left));
}

void rd_tree_write_node(const rd_tree *tree, const char *cell, const char *first, int count,
                        const char *in_panel) {
  rd_code *code = &tree->kernel->body;
  redist_arena *arena = tree->function->arena;
  if (count == 1) {
    rd_tree_write_leaf(tree, cell, first, in_panel);
    return;
  }
  rd_line(code, "%s leaves[%d];", tree->type, count);
  rd_line(code, "RT_TREE_UNROLL");
  rd_open_loop(code, "leaf", rd_integer_literal(arena, count));
  rd_tree_write_leaf(tree, "leaves[leaf]", rd_format(arena, "%s + leaf", first), in_panel);
  rd_close(code);
  rd_line(code, "%s = %s;", cell, subtree(tree, 0, count));
}

rd_strings rd_tree_streams(const rd_tree *tree) {
  redist_arena *arena = tree->function->arena;
  rd_strings streams = {0};
  for (int i = 0; i < tree->form.streams.count; i++) {
    const rd_load *load = &tree->form.streams.items[i];
    rd_index *at = RD_NEW(arena, rd_index, load->tile->shape.count);
    for (int d = 0; d < load->tile->shape.count; d++)
      at[d] = mlirAffineExprIsADim(load->cell[d])
                  ? tree->loops[mlirAffineDimExprGetPosition(load->cell[d])]
                  : (rd_index){0};
    RD_PUSH(arena, &streams,
            rd_format(arena, "%s, %s", rd_kernel_input(tree->kernel, load->tile),
                      rd_tile_offset(&tree->kernel->scope, load->tile, at)));
  }
  return streams;
}

/* Which of two NaNs a sum keeps is the C compiler's choice, so all become the same one. */
static const char *with_one_nan(const rd_tree *tree, const char *value) {
  const redist_element *element = tree->form.result->element;
  if (element->kind == REDIST_COMPLEX)
    return rd_format(tree->function->arena,
                     "rt_complex_%s(RT_TREE_ONE_NAN(__real__ %s), RT_TREE_ONE_NAN(__imag__ %s))",
                     element->component->name, value, value);
  return tree->symbol ? rd_format(tree->function->arena, "RT_TREE_ONE_NAN(%s)", value) : value;
}

void rd_tree_write_result(const rd_tree *tree, const char *root) {
  rd_scope point = rd_inner_scope(&tree->kernel->scope);
  const redist_element *element = tree->form.result->element;
  const char *value = root;
  if (!tree->form.custom)
    value = rd_tree_combine(tree, &point, value_of(tree, &point, tree->form.output), root);
  if (tree->form.walk != RD_TREE_UNROLLED &&
      tree->form.input->layout->dims[tree->form.input_dim].extent <= 0)
    value = rd_define(&point, element,
                      rd_format(point.module->arena, "tree->extent ? %s : %s", value,
                                value_of(tree, &point, tree->form.output)));
  rd_line(
      point.code, "%s[%s] = %s;", rd_kernel_output(tree->kernel, tree->form.result),
      rd_tile_offset(&point, tree->form.result, subscripts_of(tree, tree->form.output)),
      rd_to_memory(point.module, element, tree->form.custom ? value : with_one_nan(tree, value)));
}
