/* Which reducing loops of a linalg.generic may be split, and how the blocks are then combined. */
#include "transforms/rules/fold.h"

#include "transforms/analysis/algebra.h"
#include "transforms/analysis/selection.h"

/* The body takes one element for each output and nothing else that differs between iterations. */
static bool is_pure_combiner(rd_graph *graph, MlirOperation op, const rd_generic *generic) {
  if (mlirAttributeIsNull(rd_attribute(op, "redist.associative")) ||
      generic->input_count != generic->output_count)
    return false;
  rd_ops nested = rd_nested_ops(graph->ir, op);
  for (int i = 0; i < nested.count; i++)
    if (rd_op_is(nested.items[i], "linalg.index") || rd_op_is(nested.items[i], "tensor.extract"))
      return false;
  const rd_access *outputs = generic->accesses + generic->input_count;
  MlirBlock body = rd_body(op, 0);
  for (int o = 0; o < generic->output_count; o++) {
    if (outputs[o].dim_count != outputs[0].dim_count || outputs[o].dim_count == REDIST_MAX_DIMS ||
        !mlirTypeEqual(mlirValueGetType(mlirBlockGetArgument(body, o)),
                       rd_element_type(mlirValueGetType(outputs[o].value))))
      return false;
    for (int d = 0; d < outputs[o].dim_count; d++)
      if (outputs[o].subscripts[d].loop < 0 ||
          outputs[o].subscripts[d].loop != outputs[0].subscripts[d].loop)
        return false;
  }
  return true;
}

/* Such an input may become a lookup in the body. */
static bool reads_backward(const rd_node *node) {
  for (int s = 0; s < node->pins.count; s++)
    for (int d = 0; d < node->pins.items[s]->tensor->dim_count; d++)
      if (node->pins.items[s]->dims[d].reach.stride < 0)
        return true;
  return false;
}

static bool accumulate_outputs(rd_node *node, const rd_generic *generic) {
  MlirBlock body = rd_body(node->op, 0);
  for (int s = 0; s < node->pins.count; s++) {
    rd_pin *pin = node->pins.items[s];
    int output = pin->operand - generic->input_count;
    if (output < 0)
      continue;
    pin->accumulates =
        rd_step_reduction(mlirBlockGetArgument(body, pin->operand),
                          rd_operand(mlirBlockGetTerminator(body), output), &pin->reduction);
    if (!pin->accumulates)
      return false;
  }
  return true;
}

void rd_describe_fold(rd_graph *graph, rd_node *node, const rd_generic *generic) {
  if (node->fold != RD_FOLD_TREE && !accumulate_outputs(node, generic))
    node->fold = is_pure_combiner(graph, node->op, generic) && !reads_backward(node)
                     ? RD_FOLD_GATHERED
                     : RD_FOLD_RELAYED;
  node->has_positions = node->fold == RD_FOLD_GATHERED && rd_has_attribute(node->op, RD_POSITION);
  node->position =
      node->fold == RD_FOLD_GATHERED ? rd_position_output(graph->ir, node->op, generic) : -1;
  bool in_order = node->fold == RD_FOLD_TREE || node->fold == RD_FOLD_RELAYED, can_pass = true;
  for (int o = 0; o < generic->output_count; o++)
    can_pass &= rd_can_be_pending(mlirValueGetType(rd_result(node->op, o)));
  bool outermost = true;
  for (int l = 0; l < node->loops.count; l++) {
    rd_loop *loop = &node->loops.items[l];
    if (!loop->reduces)
      continue;
    loop->contiguous = node->fold != RD_FOLD_PENDING && !node->has_positions;
    loop->whole |=
        loop->extent == 1 || (in_order && !outermost) || (node->fold != RD_FOLD_TREE && !can_pass);
    outermost &= loop->extent == 1;
  }
}
