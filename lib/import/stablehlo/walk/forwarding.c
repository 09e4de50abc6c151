/* Ops that only pass values on: calls, barriers, annotations, tuples and tokens. */
#include "import/stablehlo/base/attributes.h"
#include "import/stablehlo/scalars/scalar.h"
#include "import/stablehlo/walk/blocks.h"
#include "import/stablehlo/walk/ops.h"

void rd_hlo_lower_identity(rd_hlo *hlo, rd_hlo_values operands, rd_hlo_value *results) {
  int count = (int)mlirOperationGetNumResults(hlo->op);
  rd_hlo_require(hlo, operands.count == count, "gives %d values, but has %d results",
                 operands.count, count);
  for (int i = 0; i < count && !hlo->failed; i++)
    results[i] = operands.items[i];
}

void rd_hlo_lower_call(rd_hlo *hlo, rd_hlo_values operands, rd_hlo_value *results) {
  const char *key = rd_op_is(hlo->op, "func.call") ? "callee" : "decomposition";
  MlirBlock body = rd_hlo_callee(hlo, rd_attribute(hlo->op, key));
  if (hlo->failed)
    return;
  /* While they are lowered, the callee's ops say from where: JAX gives only the call a line.
   * Recursion would double the locations at each level, so they end at some depth. */
  enum { DEEPEST_LOCATED_CALL = 12 };
  rd_ops ops = hlo->depth <= DEEPEST_LOCATED_CALL
                   ? rd_nested_ops(hlo->ir, mlirBlockGetParentOperation(body))
                   : (rd_ops){0};
  MlirLocation *own = RD_NEW(hlo->ir->arena, MlirLocation, ops.count), call = hlo->at.location;
  for (int i = 0; i < ops.count; i++) {
    own[i] = mlirOperationGetLocation(ops.items[i]);
    mlirOperationSetLocation(ops.items[i], mlirLocationCallSiteGet(own[i], call));
  }
  rd_hlo_lower_identity(hlo, rd_hlo_lower_isolated(hlo, body, operands), results);
  for (int i = 0; i < ops.count; i++)
    mlirOperationSetLocation(ops.items[i], own[i]);
}

void rd_hlo_lower_annotate(rd_hlo *hlo, rd_hlo_values operands, rd_hlo_value *results) {
  rd_hlo_value value = operands.items[0];
  /* jax.make_mesh programs annotate even loop counters, which every rank has anyway. */
  if (value.uniform && value.shape.count == 0) {
    results[0] = value;
    return;
  }
  MlirValue tensor = rd_hlo_tensor_of(hlo, value);
  MlirOperation copy = mlirOperationClone(hlo->op);
  mlirOperationSetOperand(copy, 0, tensor);
  mlirValueSetType(rd_result(copy, 0), mlirValueGetType(tensor));
  rd_insert(&hlo->at, copy);
  results[0] =
      (rd_hlo_value){.value = rd_result(copy, 0), .shape = value.shape, .element = value.element};
}

void rd_hlo_lower_tuple(rd_hlo *hlo, rd_hlo_values operands, rd_hlo_value *results) {
  rd_types members = rd_types_of(hlo->ir, rd_operands(hlo->ir, hlo->op));
  results[0] =
      (rd_hlo_value){.element = mlirTupleTypeGet(hlo->ir->context, members.count, members.items),
                     .parts = operands.items};
}

void rd_hlo_lower_get_tuple_element(rd_hlo *hlo, rd_hlo_values operands, rd_hlo_value *results) {
  rd_hlo_value tuple = operands.items[0];
  int64_t index = rd_hlo_integer(hlo, "index", 0);
  if (!hlo->failed && rd_hlo_require(hlo,
                                     mlirTypeIsATuple(tuple.element) &&
                                         index < mlirTupleTypeGetNumTypes(tuple.element),
                                     "needs a tuple that has its index"))
    results[0] = tuple.parts[index];
}

void rd_hlo_lower_sink(rd_hlo *hlo, rd_hlo_values operands, rd_hlo_value *results) {
  (void)hlo;
  (void)operands;
  (void)results;
}

void rd_hlo_lower_token(rd_hlo *hlo, rd_hlo_values operands, rd_hlo_value *results) {
  (void)operands;
  *results = rd_hlo_uniform(rd_hlo_number(hlo, rd_hlo_integer_type(hlo, 1), 0), (rd_integers){0});
}
