#include "lower/ops/kept.h"

#include <string.h>

#include "dialect/ownership.h"
#include "lower/build/scf.h"
#include "lower/function/types.h"

struct rd_kernel_calls {
  MlirOperation declaration; /* In the module, and as yet on whole arrays. */
  rd_ops calls;
};

static const char *name_of(rd_ir *ir, MlirOperation function) {
  return rd_string_of(ir, rd_attribute(function, "sym_name"));
}

/* Takes the declaration. */
static rd_kernel_calls *calls_of(rd_target *target, MlirOperation declaration) {
  rd_ir *ir = target->ir;
  const char *name = name_of(ir, declaration);
  for (int i = 0; i < target->kernels.count; i++)
    if (strcmp(name_of(ir, target->kernels.items[i]->declaration), name) == 0) {
      mlirOperationDestroy(declaration);
      return target->kernels.items[i];
    }
  rd_kernel_calls *kernel = RD_NEW(ir->arena, rd_kernel_calls, 1);
  kernel->declaration = rd_adopt_declaration(target, declaration);
  RD_PUSH(ir->arena, &target->kernels, kernel);
  return kernel;
}

/* A result that was a scalar is a tile of one cell to the redist.call. */
static rd_types result_types(rd_ir *ir, MlirType written, rd_call call) {
  rd_types types = {0};
  for (int r = 0; r < call.results.count; r++) {
    MlirType type = mlirFunctionTypeGetResult(written, r);
    RD_PUSH(ir->arena, &types, mlirTypeIsARankedTensor(type) ? call.results.items[r] : type);
  }
  return types;
}

/* Takes `original`. */
static MlirOperation build_original(rd_target *target, rd_builder *builder, MlirOperation original,
                                    rd_call call) {
  rd_ir *ir = target->ir;
  MlirType written = rd_function_type(original);
  rd_values operands = {call.operands.items, (int)mlirFunctionTypeGetNumInputs(written), 0};
  rd_types types = result_types(ir, written, call);
  if (!rd_is_definition(original)) {
    MlirAttribute callee = rd_symbol_attribute(ir, name_of(ir, original));
    MlirOperation op = rd_build(
        builder, (rd_op_spec){"func.call", operands, types, RD_ATTRIBUTES({"callee", callee}), 0});
    rd_kernel_calls *kernel = calls_of(target, original);
    RD_PUSH(ir->arena, &kernel->calls, op);
    return op;
  }
  MlirOperation op = mlirOperationClone(mlirBlockGetFirstOperation(rd_body(original, 0)));
  mlirOperationSetOperands(op, operands.count, operands.items);
  mlirOperationSetLocation(op, builder->location);
  for (int r = 0; r < types.count; r++)
    mlirValueSetType(rd_result(op, r), types.items[r]);
  rd_insert(builder, op);
  mlirOperationDestroy(original);
  return op;
}

static bool fits(MlirOperation original, rd_call call) {
  if (!rd_op_is(original, "func.func"))
    return false;
  MlirType type = rd_function_type(original);
  MlirOperation held =
      rd_is_definition(original) ? mlirBlockGetFirstOperation(rd_body(original, 0)) : original;
  return mlirFunctionTypeGetNumInputs(type) <= call.operands.count &&
         mlirFunctionTypeGetNumResults(type) == call.results.count &&
         (!rd_is_definition(original) || mlirOperationGetNumResults(held) == call.results.count);
}

void rd_put_kernel_back(rd_lowering *self, MlirOperation op, rd_call call) {
  rd_ir *ir = self->ir;
  MlirOperation original =
      mlirOperationCreateParse(ir->context, rd_ref(call.original), rd_ref(call.callee));
  if (!fits(original, call)) {
    rd_op_error(ir, op,
                "cannot put '%s' back: load its dialect, allow unregistered ones, or call C with "
                "--redist-lower=c-kernels=true",
                call.callee);
    if (!mlirOperationIsNull(original))
      mlirOperationDestroy(original);
    return;
  }
  rd_builder at = rd_before(ir, op);
  rd_values nothing = {0};
  for (int r = 0; r < call.results.count; r++)
    RD_PUSH(ir->arena, &nothing, rd_build_unset_tile(self, &at, rd_result(op, r)));
  const redist_layout *layout = rd_layout_of_tile(self, rd_call_tensors(ir, op).items[0]);
  rd_scf holders = rd_scf_if(&at, rd_build_is_held(self, &at, layout), nothing);
  rd_values results = rd_results(ir, build_original(self->target, &holders.body, original, call));
  for (int r = 0; r < results.count; r++)
    if (!rd_is_tensor(results.items[r]))
      results.items[r] = rd_build_value(&holders.body, "tensor.from_elements",
                                        call.results.items[r], RD_VALUES(results.items[r]));
  rd_replace(op, rd_scf_end(&holders, results));
}

/* An extent is static where the user declared one, and all calls have the same. */
static MlirType common_type(rd_ir *ir, rd_ops calls, MlirType written, int index,
                            MlirValue (*port)(MlirOperation, int)) {
  MlirType first = mlirValueGetType(port(calls.items[0], index));
  if (!mlirTypeIsARankedTensor(written))
    return first;
  rd_integers shape = rd_shape(ir, first), declared = rd_shape(ir, written);
  for (int i = 0; i < calls.count; i++) {
    rd_integers other = rd_shape(ir, mlirValueGetType(port(calls.items[i], index)));
    for (int d = 0; d < shape.count && d < declared.count; d++)
      if (other.items[d] != shape.items[d] || declared.items[d] == REDIST_DYNAMIC)
        shape.items[d] = REDIST_DYNAMIC;
  }
  return rd_tensor_type(shape, rd_element_type(first));
}

static void cast_ports(rd_ir *ir, MlirOperation call, rd_types inputs, rd_types results) {
  rd_builder before = rd_before(ir, call), after = rd_after(ir, call);
  for (int i = 0; i < inputs.count; i++)
    if (!mlirTypeEqual(mlirValueGetType(rd_operand(call, i)), inputs.items[i]))
      mlirOperationSetOperand(call, i,
                              rd_build_as_tile(&before, rd_operand(call, i), inputs.items[i]));
  for (int r = 0; r < results.count; r++) {
    MlirValue result = rd_result(call, r);
    if (mlirTypeEqual(mlirValueGetType(result), results.items[r]))
      continue;
    MlirValue tile = rd_build_as_tile(&after, result, mlirValueGetType(result));
    MlirOperation cast = rd_producer(tile);
    mlirValueReplaceAllUsesExcept(result, tile, 1, &cast);
    mlirValueSetType(result, results.items[r]);
  }
}

static void declare_kernel(rd_ir *ir, const rd_kernel_calls *kernel) {
  MlirOperation function = kernel->declaration;
  MlirType written = rd_function_type(function);
  rd_types inputs = {0}, results = {0};
  for (int i = 0; i < mlirFunctionTypeGetNumInputs(written); i++) {
    MlirType type = mlirFunctionTypeGetInput(written, i);
    RD_PUSH(ir->arena, &inputs, common_type(ir, kernel->calls, type, i, rd_operand));
    /* Bufferization would copy each tile, in case the kernel writes to it. */
    if (mlirTypeIsARankedTensor(type) &&
        mlirAttributeIsNull(rd_port_attribute(function, RD_ARGUMENT, i, "bufferization.access")))
      rd_set_port_attribute(ir, function, RD_ARGUMENT, i, "bufferization.access",
                            rd_string_attribute(ir, "read"));
  }
  for (int r = 0; r < mlirFunctionTypeGetNumResults(written); r++)
    RD_PUSH(ir->arena, &results,
            common_type(ir, kernel->calls, mlirFunctionTypeGetResult(written, r), r, rd_result));
  rd_set_function_type(ir, function, inputs, results);
  for (int i = 0; i < kernel->calls.count; i++)
    cast_ports(ir, kernel->calls.items[i], inputs, results);
}

void rd_declare_kernels(rd_target *target) {
  for (int i = 0; i < target->kernels.count; i++)
    declare_kernel(target->ir, target->kernels.items[i]);
}
