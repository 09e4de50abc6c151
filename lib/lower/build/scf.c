#include "lower/build/scf.h"

rd_scf rd_scf_for(rd_builder *builder, MlirValue count, rd_values first) {
  rd_ir *ir = builder->ir;
  MlirValue zero = rd_build_index(builder, 0), one = rd_build_index(builder, 1);
  rd_values operands = RD_VALUES(zero, count, one);
  rd_types arguments = RD_TYPES(mlirValueGetType(count));
  for (int i = 0; i < first.count; i++) {
    RD_PUSH(ir->arena, &operands, first.items[i]);
    RD_PUSH(ir->arena, &arguments, mlirValueGetType(first.items[i]));
  }
  MlirOperation op = rd_build(
      builder, (rd_op_spec){"scf.for", operands, rd_types_of(ir, first), .region_count = 1});
  MlirBlock block = rd_add_block(op, 0, arguments);
  rd_values values = rd_arguments(ir, block);
  return (rd_scf){op, rd_at_end(ir, block, builder->location), values.items[0],
                  (rd_values){values.items + 1, first.count, 0}};
}

static void build_yield(rd_builder *builder, rd_values values) {
  rd_build(builder, (rd_op_spec){"scf.yield", .operands = values});
}

rd_scf rd_scf_if(rd_builder *builder, MlirValue condition, rd_values otherwise) {
  rd_ir *ir = builder->ir;
  if (mlirValueIsNull(condition))
    return (rd_scf){.body = *builder};
  MlirOperation op = rd_build(builder, (rd_op_spec){"scf.if", RD_VALUES(condition),
                                                    rd_types_of(ir, otherwise), .region_count = 2});
  rd_builder other = rd_at_end(ir, rd_add_block(op, 1, (rd_types){0}), builder->location);
  build_yield(&other, otherwise);
  return (rd_scf){op, .body = rd_at_end(ir, rd_add_block(op, 0, (rd_types){0}), builder->location)};
}

rd_values rd_scf_end(rd_scf *scf, rd_values yielded) {
  rd_ir *ir = scf->body.ir;
  if (mlirOperationIsNull(scf->op))
    return (rd_values){RD_COPY(ir->arena, MlirValue, yielded.items, yielded.count), yielded.count,
                       0};
  build_yield(&scf->body, yielded);
  return rd_results(ir, scf->op);
}

rd_loop_nest rd_scf_nest(rd_builder *builder, rd_values counts, rd_values first) {
  redist_arena *arena = builder->ir->arena;
  rd_loop_nest nest = {counts.count, RD_NEW(arena, rd_scf, counts.count), *builder, {0}, first};
  for (int i = 0; i < counts.count; i++) {
    nest.loops[i] = rd_scf_for(&nest.body, counts.items[i], nest.carried);
    nest.body = nest.loops[i].body;
    nest.carried = nest.loops[i].carried;
    RD_PUSH(arena, &nest.indices, nest.loops[i].index);
  }
  return nest;
}

rd_values rd_scf_end_nest(rd_loop_nest *nest, rd_values yielded) {
  for (int i = nest->count - 1; i >= 0; i--)
    yielded = rd_scf_end(&nest->loops[i], yielded);
  return yielded;
}
