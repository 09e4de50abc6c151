/* redist.call. A kernel of lib/kernels is called through the run time. The user's kernel is put
 * back as it was written, now on tiles, or else is the C function that the header declares. */
#include "emit/text/names.h"
#include "ir/call.h"
#include "lower/build/scf.h"
#include "lower/function/tile_calls.h"
#include "lower/ops/kept.h"
#include "lower/ops/ops.h"

static int layout_number_of(rd_lowering *self, MlirValue tile) {
  return rd_layout_number(self, rd_layout_of_tile(self, tile));
}

static rd_values call_library(rd_lowering *self, MlirOperation op, rd_call call) {
  rd_ir *ir = self->ir;
  rd_target *target = self->target;
  rd_values tiles = rd_call_tensors(ir, op);
  rd_declare_function(target, call.callee,
                      RD_TYPES(target->pointer, target->pointer, target->pointer),
                      RD_TYPES(target->i32));
  rd_integers numbers =
      RD_INTEGERS(rd_add_state(self, "kernel", RD_INTEGERS(tiles.count), call.callee));
  for (int t = 0; t < tiles.count; t++)
    RD_PUSH(ir->arena, &numbers, layout_number_of(self, tiles.items[t]));
  for (int i = 0; i < call.constants.count; i++)
    RD_PUSH(ir->arena, &numbers, call.constants.items[i]);
  rd_builder at = rd_before(ir, op);
  rd_tile_call kernel = {"kernel", rd_build_indices(&at, numbers), call.operands,
                         .makes = rd_results(ir, op)};
  return rd_build_tile_call(self, &at, kernel);
}

/* C passes a narrow integer as an int. */
static MlirValue build_argument(rd_lowering *self, rd_builder *builder, MlirValue scalar,
                                MlirType written) {
  MlirType type = mlirValueGetType(scalar);
  if (!mlirTypeIsAInteger(type) || mlirIntegerTypeGetWidth(type) >= 32)
    return scalar;
  bool has_sign = mlirIntegerTypeGetWidth(type) > 1 &&
                  !(mlirTypeIsAInteger(written) && mlirIntegerTypeIsUnsigned(written));
  return rd_build_value(builder, has_sign ? "arith.extsi" : "arith.extui", self->target->i32,
                        RD_VALUES(scalar));
}

static MlirValue build_description(rd_lowering *self, rd_builder *builder, MlirValue plan,
                                   MlirValue tile) {
  rd_integers settings =
      RD_INTEGERS(layout_number_of(self, tile), rd_element_of_value(self, tile)->size);
  MlirValue state = rd_build_index(builder, rd_add_state(self, "description", settings, NULL));
  return rd_build_call_for(self->target, builder, "rt_lowered_description", self->target->pointer,
                           RD_VALUES(plan, state));
}

static void build_c_call(rd_lowering *self, rd_builder *builder, MlirOperation op, MlirValue plan,
                         const MlirValue *scalars, const MlirValue *pointers) {
  rd_ir *ir = self->ir;
  rd_call call = rd_call_read(ir, op);
  int layout = layout_number_of(self, rd_call_tensors(ir, op).items[0]);
  MlirValue runs =
      rd_build_call_for(self->target, builder, "rt_lowered_may_work", self->target->index,
                        RD_VALUES(plan, rd_build_index(builder, layout)));
  rd_scf holders = rd_scf_if(
      builder, rd_build_compare(builder, "ne", runs, rd_build_index(builder, 0)), (rd_values){0});
  rd_values arguments = {0};
  for (int i = 0; i < call.operands.count + call.results.count; i++) {
    MlirValue value =
        i < call.operands.count ? rd_operand(op, i) : rd_result(op, i - call.operands.count);
    if (rd_is_tensor(value)) {
      RD_PUSH(ir->arena, &arguments, *pointers++);
      RD_PUSH(ir->arena, &arguments, build_description(self, &holders.body, plan, value));
      continue;
    }
    MlirType written = mlirTypeIsNull(call.signature) ? mlirValueGetType(value)
                                                      : mlirFunctionTypeGetInput(call.signature, i);
    RD_PUSH(ir->arena, &arguments, build_argument(self, &holders.body, *scalars++, written));
  }
  const char *name = rd_identifier(ir->arena, call.callee);
  if (rd_declare_function(self->target, name, rd_types_of(ir, arguments), (rd_types){0}))
    rd_build_function_call(self->target, &holders.body, name, (rd_types){0}, arguments);
  else
    rd_op_error(ir, op, "another call of %s has other types; give one a redist.callee", name);
  rd_scf_end(&holders, (rd_values){0});
}

/* Whether LLVM passes the type as C does. */
static bool is_c_scalar(MlirType type) {
  if (mlirTypeIsAComplex(type))
    return mlirTypeIsAF64(mlirComplexTypeGetElementType(type));
  return mlirTypeIsAInteger(type)
             ? mlirIntegerTypeGetWidth(type) <= 64
             : mlirTypeIsAIndex(type) || mlirTypeIsAF32(type) || mlirTypeIsAF64(type);
}

static rd_values call_c_function(rd_lowering *self, MlirOperation op, rd_call call) {
  rd_ir *ir = self->ir;
  rd_check_call_settings(ir, op, rd_identifier(ir->arena, call.callee), &self->target->settings);
  rd_tile_call function = {"call", .makes = rd_results(ir, op), .build = build_c_call, .op = op};
  for (int i = 0; i < call.operands.count; i++) {
    MlirValue operand = call.operands.items[i];
    if (rd_is_tensor(operand))
      RD_PUSH(ir->arena, &function.reads, operand);
    else if (is_c_scalar(mlirValueGetType(operand)))
      RD_PUSH(ir->arena, &function.numbers, operand);
    else
      rd_op_error(ir, op, "lowered IR cannot pass a C function a scalar of type %s",
                  rd_type_text(ir, mlirValueGetType(operand)));
  }
  rd_builder at = rd_before(ir, op);
  return rd_build_tile_call(self, &at, function);
}

void rd_lower_call(rd_lowering *self, MlirOperation op) {
  rd_call call = rd_call_read(self->ir, op);
  if (call.header)
    rd_replace(op, call_library(self, op, call));
  else if (call.original && !self->target->calls_c_kernels)
    rd_put_kernel_back(self, op, call);
  else
    rd_replace(op, call_c_function(self, op, call));
}
