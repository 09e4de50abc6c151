/* Transpositions of tiles. */
#include "schedule/passes/transposes.h"

#include "dialect/transposed.h"
#include "layout/compare.h"
#include "schedule/form/generics.h"
#include "schedule/passes/passes.h"

rd_integers rd_transposition_of(rd_ir *ir, MlirOperation op) {
  if (!rd_op_is(op, "linalg.generic"))
    return (rd_integers){0};
  rd_generic generic = rd_generic_read(ir, op);
  const rd_access *in = &generic.accesses[0], *out = &generic.accesses[1];
  MlirBlock body = rd_body(op, 0);
  if (generic.input_count != 1 || generic.output_count != 1 ||
      rd_form_of(ir, op, &generic) != RD_FORM_MAP || in->dim_count != out->dim_count ||
      !mlirValueEqual(rd_operand(mlirBlockGetTerminator(body), 0), mlirBlockGetArgument(body, 0)))
    return (rd_integers){0};
  rd_integers order = {0};
  for (int d = 0; d < out->dim_count; d++)
    for (int from = 0; from < in->dim_count; from++)
      if (out->subscripts[d].loop >= 0 && in->subscripts[from].loop == out->subscripts[d].loop)
        RD_PUSH(ir->arena, &order, from);
  bool plain = order.count > 0 && order.count == generic.loop_count && order.count == in->dim_count;
  return plain &&
                 rd_layouts_equivalent(rd_transposed_layout(ir, rd_layout_of(ir, in->value), order),
                                       rd_layout_of(ir, rd_result(op, 0)))
             ? order
             : (rd_integers){0};
}

MlirValue rd_build_transposed_empty(rd_builder *builder, MlirValue like, rd_integers order,
                                    MlirType element) {
  rd_ir *ir = builder->ir;
  return rd_build_empty(
      builder, rd_tile_type(ir, rd_transposed_layout(ir, rd_layout_of(ir, like), order), element));
}

MlirOperation rd_build_transposing(rd_builder *builder, MlirValue source, rd_integers order,
                                   MlirValue into) {
  rd_ir *ir = builder->ir;
  const rd_access accesses[] = {
      rd_access_loops(ir, source, order.count, rd_inverse_order(ir, order)),
      rd_access_identity(ir, into, order.count)};
  return rd_build_generic(builder, &(rd_generic){order.count, NULL, 1, 1, accesses});
}
