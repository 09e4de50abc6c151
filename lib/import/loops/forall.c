/* The threads of an scf.forall do not depend on each other, so they may run one after another. */
#include "import/loops/loops.h"

#include "import/tensor/lowering.h"

typedef struct {
  MlirOperation op;
  int rank;
  const rd_mixed *bounds[3]; /* The first, the end and the step of each dimension. */
} forall;

static void insert_results(rd_builder *body, const forall *f, MlirOperation terminator,
                           rd_values outputs) {
  rd_ir *ir = body->ir;
  static const char *const kept[] = {"static_offsets", "static_sizes", "static_strides",
                                     "operandSegmentSizes"};
  rd_ops inserts = rd_block_ops(ir, rd_body(terminator, 0));
  for (int i = 0; i < inserts.count; i++) {
    MlirOperation insert = inserts.items[i];
    rd_op_spec spec = {.name = "tensor.insert_slice", .operands = rd_operands(ir, insert)};
    for (size_t k = 0; k < RD_COUNT(kept); k++)
      RD_PUSH(ir->arena, &spec.attributes, (rd_named){kept[k], rd_attribute(insert, kept[k])});
    /* MLIR has checked that the destination is a shared output. */
    MlirValue *output =
        &outputs.items[mlirBlockArgumentGetArgNumber(spec.operands.items[1]) - f->rank];
    spec.operands.items[1] = *output;
    spec.results = RD_TYPES(mlirValueGetType(*output));
    body->location = mlirOperationGetLocation(insert);
    *output = rd_result(rd_build(body, spec), 0);
  }
}

static rd_values build_thread(rd_builder *body, const forall *f, rd_values shared) {
  rd_ir *ir = body->ir;
  MlirBlock source = rd_body(f->op, 0);
  rd_values outputs = {RD_COPY(ir->arena, MlirValue, shared.items, shared.count), shared.count, 0};
  rd_take_ops(body, source);
  insert_results(body, f, mlirBlockGetTerminator(source), outputs);
  for (int i = 0; i < shared.count; i++)
    mlirValueReplaceAllUsesOfWith(mlirBlockGetArgument(source, f->rank + i), shared.items[i]);
  return outputs;
}

static rd_values build_nest(rd_builder *builder, const forall *f, int dim, rd_values shared) {
  rd_ir *ir = builder->ir;
  if (dim == f->rank)
    return build_thread(builder, f, shared);
  rd_values operands = {0};
  for (size_t i = 0; i < RD_COUNT(f->bounds); i++)
    RD_PUSH(ir->arena, &operands, rd_mixed_value(builder, f->bounds[i][dim]));
  for (int i = 0; i < shared.count; i++)
    RD_PUSH(ir->arena, &operands, shared.items[i]);
  MlirOperation loop = rd_build(builder, (rd_op_spec){.name = "scf.for",
                                                      .operands = operands,
                                                      .results = rd_types_of(ir, shared),
                                                      .region_count = 1});
  MlirBlock block =
      rd_add_block(loop, 0, rd_types_of(ir, (rd_values){operands.items + 2, shared.count + 1, 0}));
  rd_values arguments = rd_arguments(ir, block);
  mlirValueReplaceAllUsesOfWith(mlirBlockGetArgument(rd_body(f->op, 0), dim), arguments.items[0]);
  rd_builder body = rd_at_end(ir, block, builder->location);
  rd_values yielded =
      build_nest(&body, f, dim + 1, (rd_values){arguments.items + 1, shared.count, 0});
  rd_build(&body, (rd_op_spec){.name = "scf.yield", .operands = yielded});
  return rd_results(ir, loop);
}

static void lower(rd_ir *ir, MlirOperation op) {
  rd_ops inserts = rd_block_ops(ir, rd_body(mlirBlockGetTerminator(rd_body(op, 0)), 0));
  for (int i = 0; i < inserts.count; i++)
    if (!rd_op_is(inserts.items[i], "tensor.parallel_insert_slice")) {
      rd_op_error(ir, inserts.items[i],
                  "scf.forall can only end with tensor.parallel_insert_slice");
      return;
    }
  forall f = {.op = op, .rank = rd_integers_of(ir, rd_attribute(op, "staticStep")).count};
  int next = 0;
  f.bounds[0] = rd_mixed_list(ir, op, "staticLowerBound", &next);
  f.bounds[1] = rd_mixed_list(ir, op, "staticUpperBound", &next);
  f.bounds[2] = rd_mixed_list(ir, op, "staticStep", &next);
  rd_values operands = rd_operands(ir, op);
  rd_builder builder = rd_before(ir, op);
  rd_replace(op, build_nest(&builder, &f, 0,
                            (rd_values){operands.items + next, operands.count - next, 0}));
}

bool rd_lower_foralls(rd_ir *ir, MlirOperation module) {
  rd_ops ops = rd_nested_ops(ir, module);
  for (int i = 0; i < ops.count; i++)
    if (rd_op_is(ops.items[i], "scf.forall"))
      lower(ir, ops.items[i]);
  return ir->error_count == 0;
}
