/* Ops that say where a tensor is stored. That is redist's to decide, so only the values remain. */
#include "import/tensor/lowering.h"

MlirValue rd_lower_alloc(rd_builder *builder, MlirOperation op) {
  MlirAttribute counts = rd_attribute(op, "operandSegmentSizes"); /* Sizes, a copy and a hint. */
  rd_values operands = rd_operands(builder->ir, op);
  operands.count = mlirDenseI32ArrayGetElement(counts, 0);
  if (mlirDenseI32ArrayGetElement(counts, 1))
    return operands.items[operands.count];
  return rd_build_value(builder, "tensor.empty", mlirValueGetType(rd_result(op, 0)), operands);
}

MlirValue rd_lower_materialize(rd_builder *builder, MlirOperation op) {
  (void)builder;
  return rd_operand(op, 0);
}
