/* With i cut into 4x6:
 *
 *   for i < 24: y[i] = x[i] + i    ->    for a < 4, b < 6: y[a, b] = x[a, b] + (6a + b)
 */
#include "transforms/rewrite/factored_loops.h"

#include "ir/bodies.h"
#include "support/checked.h"

rd_factoring rd_factors_of_access(rd_ir *ir, const rd_access *access, const rd_integers *loops) {
  rd_integers shape = rd_shape(ir, mlirValueGetType(access->value));
  rd_factoring factoring = {shape.count, RD_NEW(ir->arena, rd_integers, shape.count)};
  for (int d = 0; d < shape.count; d++) {
    int loop = access->subscripts[d].loop;
    factoring.factors[d] =
        loop >= 0 && loops[loop].count ? loops[loop] : (rd_integers){shape.items + d, 1, 0};
  }
  return factoring;
}

/* Old loop l becomes the new ones from firsts[l] up to firsts[l + 1]. */
static rd_access factored_access(rd_ir *ir, const rd_access *old, MlirValue value,
                                 const int *firsts, int old_count) {
  int loop_count = firsts[old_count];
  RD_VECTOR(rd_subscript) subscripts = {0};
  for (int d = 0; d < old->dim_count; d++) {
    const rd_subscript *subscript = &old->subscripts[d];
    if (subscript->loop >= 0) {
      for (int l = firsts[subscript->loop]; l < firsts[subscript->loop + 1]; l++)
        RD_PUSH(ir->arena, &subscripts,
                rd_subscript_of(ir, mlirAffineDimExprGet(ir->context, l), loop_count));
      continue;
    }
    int64_t *strides = RD_NEW(ir->arena, int64_t, loop_count);
    for (int l = 0; l < old_count; l++)
      strides[firsts[l]] = subscript->strides[l];
    RD_PUSH(ir->arena, &subscripts, rd_inner_subscript(ir, loop_count, strides, subscript->offset));
  }
  return (rd_access){value, subscripts.count, subscripts.items};
}

static void rebuild_index(rd_ir *ir, MlirOperation old, const rd_integers *loops,
                          const int *firsts) {
  int64_t loop = rd_integer_of(rd_attribute(old, "dim"), 0);
  rd_builder builder = rd_before(ir, old);
  MlirValue index = rd_build_loop_index(&builder, firsts[loop]);
  for (int f = 1; f < loops[loop].count; f++) {
    index = rd_build_binary(&builder, "arith.muli", index,
                            rd_build_index(&builder, loops[loop].items[f]));
    index = rd_build_binary(&builder, "arith.addi", index,
                            rd_build_loop_index(&builder, firsts[loop] + f));
  }
  rd_replace(old, RD_VALUES(index));
}

MlirOperation rd_build_factored(rd_builder *builder, MlirOperation op, const rd_integers *loops,
                                const MlirValue *operands) {
  rd_ir *ir = builder->ir;
  rd_generic generic = rd_generic_read(ir, op);
  int *firsts = RD_NEW(ir->arena, int, generic.loop_count + 1);
  RD_VECTOR(bool) reduces = {0};
  for (int l = 0; l < generic.loop_count; l++) {
    for (int f = 0; f < rd_max(loops[l].count, 1); f++)
      RD_PUSH(ir->arena, &reduces, generic.reduces[l]);
    firsts[l + 1] = reduces.count;
  }
  int count = generic.input_count + generic.output_count;
  rd_access *accesses = RD_NEW(ir->arena, rd_access, count);
  for (int a = 0; a < count; a++)
    accesses[a] =
        factored_access(ir, &generic.accesses[a], operands[a], firsts, generic.loop_count);
  MlirOperation factored =
      rd_build_generic(builder, &(rd_generic){reduces.count, reduces.items, generic.input_count,
                                              generic.output_count, accesses});
  rd_set_attribute(factored, "redist.associative", rd_attribute(op, "redist.associative"));
  rd_builder body = rd_at_end(ir, rd_body(factored, 0), builder->location);
  rd_build_yield(&body, rd_build_copy_of_body(&body, op, rd_arguments(ir, body.block)));
  rd_ops nested = rd_nested_ops(ir, factored);
  for (int i = 0; i < nested.count; i++)
    if (rd_op_is(nested.items[i], "linalg.index"))
      rebuild_index(ir, nested.items[i], loops, firsts);
  return factored;
}
