/* Scalar ops applied to tensors, as linalg.generic. Upstream's pass for this reuses an operand as
 * `outs`, which would tie the result to that operand's layout and buffer. */
#include "import/empty.h"
#include "import/stages.h"
#include "ir/generic.h"

static bool is_elementwise(MlirOperation op) {
  return (rd_op_in_dialect(op, "arith") || rd_op_in_dialect(op, "math") ||
          rd_op_in_dialect(op, "complex")) &&
         mlirOperationGetNumOperands(op) > 0 && rd_is_tensor(rd_result(op, 0));
}

/* Fills the body with a copy of `op` that works on the elements of its tensors. */
static void build_body(rd_ir *ir, MlirOperation op, MlirBlock body) {
  rd_builder builder = rd_at_end(ir, body, mlirOperationGetLocation(op));
  MlirOperation scalar = mlirOperationClone(op);
  rd_insert(&builder, scalar);
  rd_values operands = rd_operands(ir, op), results = rd_results(ir, scalar);
  for (int i = 0, input = 0; i < operands.count; i++)
    if (rd_is_tensor(operands.items[i]))
      mlirOperationSetOperand(scalar, i, mlirBlockGetArgument(body, input++));
  for (int i = 0; i < results.count; i++)
    mlirValueSetType(results.items[i], rd_element_type(mlirValueGetType(results.items[i])));
  rd_build_yield(&builder, results);
}

static void lower(rd_ir *ir, MlirOperation op) {
  rd_builder builder = rd_before(ir, op);
  rd_values operands = rd_operands(ir, op), results = rd_results(ir, op);
  rd_access *accesses = RD_NEW(ir->arena, rd_access, operands.count + results.count);
  rd_generic generic = {.loop_count = rd_shape(ir, mlirValueGetType(results.items[0])).count,
                        .output_count = results.count,
                        .accesses = accesses};
  for (int i = 0; i < operands.count; i++)
    if (rd_is_tensor(operands.items[i]))
      accesses[generic.input_count++] =
          rd_access_identity(ir, operands.items[i], generic.loop_count);
  for (int i = 0; i < results.count; i++)
    accesses[generic.input_count + i] = rd_access_identity(
        ir,
        rd_build_empty_like(&builder, mlirValueGetType(results.items[i]), accesses[0].value, -1),
        generic.loop_count);
  MlirOperation lowered = rd_build_generic(&builder, &generic);
  build_body(ir, op, rd_body(lowered, 0));
  rd_replace(op, rd_results(ir, lowered));
}

/* A choice between whole tensors does not make their sizes equal, as a generic would. */
static void lower_choice(rd_ir *ir, MlirOperation op) {
  rd_builder builder = rd_before(ir, op);
  MlirOperation branch =
      rd_build(&builder, (rd_op_spec){.name = "scf.if",
                                      .operands = RD_VALUES(rd_operand(op, 0)),
                                      .results = rd_types_of(ir, rd_results(ir, op)),
                                      .region_count = 2});
  for (int side = 0; side < 2; side++) {
    rd_builder arm = rd_at_end(ir, rd_add_block(branch, side, (rd_types){0}), builder.location);
    rd_build(&arm,
             (rd_op_spec){.name = "scf.yield", .operands = RD_VALUES(rd_operand(op, 1 + side))});
  }
  rd_replace(op, rd_results(ir, branch));
}

static bool lower_all(rd_ir *ir, MlirOperation module, bool only_dynamic) {
  rd_ops ops = rd_nested_ops(ir, module);
  for (int i = 0; i < ops.count; i++) {
    MlirOperation op = ops.items[i];
    if (!is_elementwise(op))
      continue;
    bool dynamic = !mlirShapedTypeHasStaticShape(mlirValueGetType(rd_result(op, 0)));
    if (dynamic && rd_op_is(op, "arith.select") && !rd_is_tensor(rd_operand(op, 0)))
      lower_choice(ir, op);
    else if (dynamic || !only_dynamic)
      lower(ir, op);
  }
  return true;
}

bool rd_lower_dynamic_elementwise_ops(rd_ir *ir, MlirOperation module) {
  return lower_all(ir, module, true);
}

bool rd_lower_elementwise_ops(rd_ir *ir, MlirOperation module) {
  return lower_all(ir, module, false);
}
