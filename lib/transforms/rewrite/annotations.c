/* What annotations say beyond their own values: about producers, arguments and results.
 *
 *   f(x) { y = annotate(x, A);  return annotate(exp(y), B) }    ->    f(x: A) -> B { ... }
 */
#include "transforms/rewrite/annotations.h"

static const char *const annotation_fields[] = {"layout", "open", "priorities", "replicated"};

static bool has_layout(MlirOperation function, rd_port port, int index) {
  return !mlirAttributeIsNull(rd_port_attribute(function, port, index, "redist.layout"));
}

static bool is_argument(MlirOperation function, MlirValue value) {
  return mlirValueIsABlockArgument(value) &&
         mlirBlockEqual(mlirBlockArgumentGetOwner(value), rd_body(function, 0));
}

static bool is_source(MlirValue value) {
  return rd_op_is(rd_producer(value), "tensor.empty") ||
         rd_op_is(rd_producer(value), "arith.constant");
}

/* An argument with no layout of its own arrives as its first annotation has it. */
static void annotate_argument(rd_ir *ir, MlirOperation function, MlirOperation annotate) {
  MlirValue value = rd_operand(annotate, 0);
  if (!is_argument(function, value))
    return;
  int index = (int)mlirBlockArgumentGetArgNumber(value);
  if (has_layout(function, RD_ARGUMENT, index))
    return;
  for (size_t f = 0; f < RD_COUNT(annotation_fields); f++)
    rd_set_port_attribute(ir, function, RD_ARGUMENT, index,
                          rd_format(ir->arena, "redist.%s", annotation_fields[f]),
                          rd_attribute(annotate, annotation_fields[f]));
}

/* A result with no layout of its own leaves as its value is annotated. */
static void annotate_result(rd_ir *ir, MlirOperation function, int index, MlirValue value) {
  MlirOperation source = rd_producer(value);
  bool annotated = rd_op_is(source, "redist.annotate") || rd_op_is(source, "redist.update_halo");
  if (has_layout(function, RD_RESULT, index) || !(annotated || mlirOperationIsNull(source)))
    return;
  for (size_t f = 0; f < RD_COUNT(annotation_fields); f++) {
    const char *name = rd_format(ir->arena, "redist.%s", annotation_fields[f]);
    rd_set_port_attribute(ir, function, RD_RESULT, index, name,
                          annotated
                              ? rd_attribute(source, annotation_fields[f])
                              : rd_port_attribute(function, RD_ARGUMENT,
                                                  (int)mlirBlockArgumentGetArgNumber(value), name));
  }
}

static bool binds_producer(MlirOperation op) {
  return rd_op_is(op, "redist.annotate") && !mlirAttributeIsNull(rd_attribute(op, "producer"));
}

/* All who read a value that is made in a layout start from that layout. */
static void bind_producer(MlirOperation annotate) {
  MlirValue value = rd_operand(annotate, 0);
  if (mlirValueIsABlockArgument(value)) {
    MlirOperation first = mlirBlockGetFirstOperation(mlirBlockArgumentGetOwner(value));
    if (!mlirOperationEqual(first, annotate))
      mlirOperationMoveBefore(annotate, first);
  } else {
    mlirOperationMoveAfter(annotate, rd_producer(value));
  }
  mlirValueReplaceAllUsesOfWith(value, rd_result(annotate, 0));
  mlirOperationSetOperand(annotate, 0, value);
}

void rd_bind_annotations(rd_ir *ir, MlirOperation function) {
  rd_ops ops = rd_nested_ops(ir, function);
  for (int i = 0; i < ops.count; i++)
    if (binds_producer(ops.items[i]))
      annotate_argument(ir, function, ops.items[i]);
  for (int i = 0; i < ops.count; i++)
    if (rd_op_is(ops.items[i], "redist.annotate") || rd_op_is(ops.items[i], "redist.update_halo"))
      annotate_argument(ir, function, ops.items[i]);
  for (int i = 0; i < ops.count; i++)
    if (binds_producer(ops.items[i]) && !is_source(rd_operand(ops.items[i], 0)))
      bind_producer(ops.items[i]);
  rd_values results = rd_operands(ir, mlirBlockGetTerminator(rd_body(function, 0)));
  for (int i = 0; i < results.count; i++)
    annotate_result(ir, function, i, results.items[i]);
}
