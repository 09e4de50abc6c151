/* Which ops and types the rest of the compiler takes. */
#include "dialect/dialect.h"
#include "import/import.h"
#include "import/stages.h"
#include "redist/notation.h"
#include "support/checked.h"

static const char *const core_ops[] = {"func.func",
                                       "func.return",
                                       "linalg.generic",
                                       "linalg.yield",
                                       "linalg.index",
                                       "tensor.empty",
                                       "tensor.extract",
                                       "tensor.dim",
                                       "tensor.cast",
                                       "arith.constant",
                                       "scf.for",
                                       "scf.while",
                                       "scf.if",
                                       "scf.yield",
                                       "scf.condition",
                                       "redist.annotate",
                                       "redist.reshape",
                                       "redist.barrier",
                                       "redist.extend",
                                       "redist.insert",
                                       "redist.shift",
                                       "redist.index_update",
                                       "redist.sort",
                                       "redist.fft",
                                       "redist.combine",
                                       "redist.size",
                                       "redist.update_halo",
                                       "func.call",
                                       "redist.call",
                                       "redist.to_local",
                                       "redist.to_global",
                                       "redist.collective",
                                       "redist.instance",
                                       "redist.routed_sort",
                                       "redist.routed_lookup",
                                       "redist.routed_update",
                                       "redist.routed_search"};

static const struct {
  const char *dialect, *advice;
} advice[] = {{"shard", "ranks communicate by its collectives, such as shard.shift"},
              {"redist", "it belongs to the per-rank form, whose module has redist.version"},
              {"memref", "redist works on tensors, before bufferization"},
              {"bufferization", "redist works on tensors, before bufferization"},
              {"cf", "write control flow with scf ops"}};

/* The types of the values that the op defines. */
static rd_types defined_types(rd_ir *ir, MlirOperation op) {
  rd_types types = rd_types_of(ir, rd_results(ir, op));
  if (rd_op_is(op, "func.func"))
    for (intptr_t i = 0; i < mlirFunctionTypeGetNumInputs(rd_function_type(op)); i++)
      RD_PUSH(ir->arena, &types, mlirFunctionTypeGetInput(rd_function_type(op), i));
  return types;
}

static bool check_size(rd_ir *ir, MlirOperation op, MlirType type) {
  rd_integers shape = rd_shape(ir, type);
  if (shape.count > REDIST_MAX_DIMS)
    return rd_op_error(ir, op, "a tensor has %d dimensions; the limit is %d", shape.count,
                       REDIST_MAX_DIMS);
  int64_t count = 1;
  for (int d = 0; d < shape.count; d++)
    if (!rd_multiply(count, rd_max(shape.items[d], 1), &count) || count > REDIST_MAX_ELEMENTS)
      return rd_op_error(ir, op, "the size of %s overflows: the limit is 2^56 elements",
                         rd_type_text(ir, type));
  return true;
}

bool rd_check_tensor_sizes(rd_ir *ir, MlirOperation module) {
  rd_ops ops = rd_nested_ops(ir, module);
  for (int i = 0; i < ops.count; i++) {
    rd_types types = defined_types(ir, ops.items[i]);
    for (int t = 0; t < types.count; t++)
      if (mlirTypeIsARankedTensor(types.items[t]) && !check_size(ir, ops.items[i], types.items[t]))
        return false;
  }
  return true;
}

static bool check_type(rd_ir *ir, MlirOperation op, MlirType type) {
  bool is_tensor = mlirTypeIsARankedTensor(type);
  if (is_tensor && !mlirAttributeIsNull(mlirRankedTensorTypeGetEncoding(type)))
    return rd_op_error(ir, op,
                       "%s is not supported: only tiles have an encoding, in a module with "
                       "redist.version",
                       rd_type_text(ir, type));
  if (!is_tensor && mlirTypeIsAShaped(type))
    return rd_op_error(ir, op, "%s is not supported: use ranked tensors and scalars",
                       rd_type_text(ir, type));
  return rd_check_bytes(ir, op, type);
}

static bool is_core_op(MlirOperation op) {
  for (size_t i = 0; i < RD_COUNT(core_ops); i++)
    if (rd_op_is(op, core_ops[i]))
      return true;
  return (rd_op_in_dialect(op, "arith") || rd_op_in_dialect(op, "math") ||
          rd_op_in_dialect(op, "complex")) &&
         !rd_is_tensor(rd_result(op, 0));
}

static void refuse(rd_ir *ir, MlirOperation op, bool imported) {
  if (!imported) {
    rd_op_error(ir, op, "'%s' is not in the core form; run redist-import first",
                rd_op_name(ir, op));
    return;
  }
  const char *reason = "";
  for (size_t i = 0; i < RD_COUNT(advice); i++)
    if (rd_op_in_dialect(op, advice[i].dialect))
      reason = advice[i].advice;
  rd_op_error(ir, op, "'%s' is not supported%s%s", rd_op_name(ir, op), *reason ? ": " : "", reason);
}

static void check_constant(rd_ir *ir, MlirOperation op) {
  if (!mlirShapedTypeHasStaticShape(mlirValueGetType(rd_result(op, 0))))
    rd_op_error(ir, op, "a constant cannot have a '?' extent; use linalg.fill");
  else if (!mlirAttributeIsADenseElements(rd_attribute(op, "value")))
    rd_op_error(ir, op, "a constant tensor must be written as dense<...>");
}

/* What an unsupported op contains is not listed. */
static void check_ops_in(rd_ir *ir, MlirOperation parent, bool imported) {
  for (int region = 0; region < mlirOperationGetNumRegions(parent); region++) {
    MlirBlock body = rd_body(parent, region);
    rd_ops ops = mlirBlockIsNull(body) ? (rd_ops){0} : rd_block_ops(ir, body);
    for (int i = 0; i < ops.count; i++) {
      MlirOperation op = ops.items[i];
      if (rd_op_is(op, "shard.grid")) /* Left only for an op that is refused itself. */
        continue;
      if (!is_core_op(op)) {
        refuse(ir, op, imported);
        continue;
      }
      if (rd_op_is(parent, "builtin.module") && !rd_op_is(op, "func.func"))
        rd_op_error(ir, op, "'%s' is not supported outside a function", rd_op_name(ir, op));
      if (rd_op_is(op, "arith.constant") && rd_is_tensor(rd_result(op, 0)))
        check_constant(ir, op);
      rd_types types = defined_types(ir, op);
      for (int t = 0; t < types.count && check_type(ir, op, types.items[t]);)
        t++;
      check_ops_in(ir, op, imported);
    }
  }
}

bool rd_list_unsupported(rd_ir *ir, MlirOperation module) {
  check_ops_in(ir, module, true);
  return ir->error_count == 0;
}

bool rd_check_core_form(rd_ir *ir, MlirOperation module) {
  check_ops_in(ir, module, false);
  return ir->error_count == 0;
}
