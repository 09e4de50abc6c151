/* Builds linalg.generic ops from lowered values. */
#include "import/stablehlo/base/nest.h"

#include "import/stablehlo/base/lists.h"

rd_hlo_nest rd_hlo_start_nest(rd_hlo *hlo, int loop_count, rd_integers reducing) {
  rd_hlo_require(hlo, !hlo->scalars_only, "works on tensors where only scalars are supported");
  rd_hlo_nest nest = {.hlo = hlo, .loop_count = loop_count};
  if (reducing.count > 0)
    nest.reduces = RD_NEW(hlo->ir->arena, bool, loop_count);
  for (int i = 0; i < reducing.count; i++)
    nest.reduces[reducing.items[i]] = true;
  return nest;
}

rd_hlo_nest rd_hlo_parallel_nest(rd_hlo *hlo, rd_integers shape, MlirType element) {
  rd_hlo_nest nest = rd_hlo_start_nest(hlo, shape.count, (rd_integers){0});
  rd_hlo_write(&nest, rd_hlo_build(hlo, (rd_op_spec){.name = "tensor.empty"}, shape, element),
               rd_list_range(hlo->ir, 0, shape.count));
  return nest;
}

static rd_access access_to(rd_hlo_nest *nest, rd_hlo_value value, rd_integers loops) {
  return rd_access_loops(nest->hlo->ir, rd_hlo_tensor_of(nest->hlo, value), nest->loop_count,
                         loops);
}

void rd_hlo_read(rd_hlo_nest *nest, rd_hlo_value value, rd_integers loops) {
  redist_arena *arena = nest->hlo->ir->arena;
  /* The body can use a scalar as it is, but only a tensor gives a reducing loop its extent. */
  if (!value.uniform || nest->reduces) {
    RD_PUSH(arena, &nest->inputs, access_to(nest, value, loops));
    value.uniform = false;
  }
  RD_PUSH(arena, &nest->read, value);
}

void rd_hlo_subscript(rd_hlo_nest *nest, int dim, rd_integers loops, rd_integers strides,
                      int64_t offset) {
  if (nest->read.items[nest->read.count - 1].uniform)
    return;
  rd_ir *ir = nest->hlo->ir;
  rd_integers all_strides = rd_list_filled(ir, nest->loop_count, 0);
  for (int i = 0; i < loops.count; i++)
    all_strides.items[loops.items[i]] = strides.items[i];
  rd_access *access = &nest->inputs.items[nest->inputs.count - 1];
  rd_subscript *subscripts =
      RD_COPY(ir->arena, rd_subscript, access->subscripts, access->dim_count);
  subscripts[dim] = rd_linear_subscript(ir, nest->loop_count, all_strides.items, offset);
  access->subscripts = subscripts;
}

void rd_hlo_write(rd_hlo_nest *nest, rd_hlo_value initial, rd_integers loops) {
  RD_PUSH(nest->hlo->ir->arena, &nest->outputs, access_to(nest, initial, loops));
  RD_PUSH(nest->hlo->ir->arena, &nest->written, initial);
}

rd_hlo_scalar *rd_hlo_enter(rd_hlo_nest *nest) {
  rd_hlo *hlo = nest->hlo;
  rd_generic generic = {.loop_count = nest->loop_count,
                        .reduces = nest->reduces,
                        .input_count = nest->inputs.count,
                        .output_count = nest->outputs.count};
  for (int i = 0; i < nest->outputs.count; i++)
    RD_PUSH(hlo->ir->arena, &nest->inputs, nest->outputs.items[i]);
  generic.accesses = nest->inputs.items;
  nest->op = rd_build_generic(&hlo->at, &generic);
  nest->outside = hlo->at;
  MlirBlock body = rd_body(nest->op, 0);
  hlo->at = rd_at_end(hlo->ir, body, hlo->at.location);

  rd_hlo_scalar *cells =
      RD_NEW(hlo->ir->arena, rd_hlo_scalar, nest->read.count + nest->written.count);
  int argument = 0;
  for (int i = 0; i < nest->read.count; i++) {
    rd_hlo_value value = nest->read.items[i];
    cells[i] = (rd_hlo_scalar){value.uniform ? value.value : mlirBlockGetArgument(body, argument++),
                               value.element};
  }
  for (int i = 0; i < nest->written.count; i++)
    cells[nest->read.count + i] =
        (rd_hlo_scalar){mlirBlockGetArgument(body, argument++), nest->written.items[i].element};
  return cells;
}

rd_hlo_scalar rd_hlo_cell_at(rd_hlo *hlo, rd_hlo_value value, rd_values subscripts) {
  if (value.uniform)
    return rd_hlo_scalar_of(hlo, value);
  rd_values operands = {0};
  RD_PUSH(hlo->ir->arena, &operands, value.value);
  for (int d = 0; d < subscripts.count; d++)
    RD_PUSH(hlo->ir->arena, &operands, subscripts.items[d]);
  return (rd_hlo_scalar){
      rd_build_value(&hlo->at, "tensor.extract", rd_hlo_signless(value.element), operands),
      value.element};
}

rd_hlo_value *rd_hlo_leave(rd_hlo_nest *nest, const rd_hlo_scalar *cells) {
  rd_hlo *hlo = nest->hlo;
  rd_hlo_value *results = RD_NEW(hlo->ir->arena, rd_hlo_value, nest->written.count);
  rd_values yielded = {0};
  for (int i = 0; i < nest->written.count; i++) {
    RD_PUSH(hlo->ir->arena, &yielded, cells[i].value);
    /* With the cell's own type, a malformed op fails the check of its result. */
    results[i] = (rd_hlo_value){.value = rd_result(nest->op, i),
                                .shape = nest->written.items[i].shape,
                                .element = cells[i].type};
  }
  rd_build_yield(&hlo->at, yielded);
  hlo->at = nest->outside;
  return results;
}
