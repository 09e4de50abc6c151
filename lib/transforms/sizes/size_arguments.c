/* Follows the extents of empty tensors back through arithmetic, to the function's arguments. */
#include "transforms/sizes/size_arguments.h"

#include "transforms/sizes/size_classes.h"

bool rd_has_64_bits(MlirValue value) {
  MlirType type = mlirValueGetType(value);
  return mlirTypeIsAIndex(type) ||
         (mlirTypeIsAInteger(type) && mlirIntegerTypeGetWidth(type) == 64);
}

static bool is_function_argument(MlirValue value) {
  return mlirValueIsABlockArgument(value) &&
         rd_op_is(mlirBlockGetParentOperation(mlirBlockArgumentGetOwner(value)), "func.func");
}

void rd_find_size_arguments(rd_sizes *sizes, rd_ops ops) {
  rd_map decisive = {.arena = sizes->ir->arena}; /* Ops whose results decide an extent. */
  for (int i = ops.count - 1; i >= 0; i--) {
    MlirOperation op = ops.items[i];
    if (!rd_op_is(op, "tensor.empty") && !rd_map_get(&decisive, op.ptr))
      continue;
    for (int k = 0; k < mlirOperationGetNumOperands(op); k++) {
      MlirValue value = rd_operand(op, k);
      if (is_function_argument(value) && rd_has_64_bits(value))
        rd_size_class_of(sizes, value, 0);
      else if (mlirValueIsAOpResult(value) && rd_op_in_dialect(rd_producer(value), "arith"))
        rd_map_put(&decisive, rd_producer(value).ptr, op.ptr);
    }
  }
}

bool rd_is_size_argument(const rd_sizes *sizes, MlirValue value) {
  return !rd_is_tensor(value) && is_function_argument(value) &&
         rd_map_get(&sizes->classes, value.ptr);
}
