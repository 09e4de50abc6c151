#include "lower/function/types.h"

#include "ir/layouts.h"
#include "lower/build/pointers.h"
#include "lower/build/tensors.h"

static bool is_element(MlirType type) {
  return mlirTypeIsAInteger(type) || mlirTypeIsAFloat(type) || mlirTypeIsAComplex(type) ||
         rd_ref_is(mlirDialectGetNamespace(mlirTypeGetDialect(type)), "redist");
}

/* NULL for a type that needs no thought. */
static const redist_element *element_of(rd_lowering *self, MlirType type) {
  type = rd_element_type(type);
  return is_element(type) ? rd_element_of_type(self->ir, self->source, type) : NULL;
}

/* LLVM leaves the spare bits of such a cell undefined, or does not have the type at all. */
static bool has_spare_bits(const redist_element *element) {
  return element->kind != REDIST_BOOL && element->kind != REDIST_FLOAT &&
         element->kind != REDIST_COMPLEX && element->bits < 8 * element->size;
}

bool rd_is_row_of_bytes(rd_lowering *self, MlirType type) {
  const redist_element *element = element_of(self, type);
  return element && (element->kind == REDIST_RECORD ||
                     (element->kind == REDIST_COMPLEX && has_spare_bits(element->component)));
}

static MlirType stored_tensor(rd_lowering *self, rd_integers shape, MlirType cell) {
  const redist_element *element = element_of(self, cell);
  if (rd_is_row_of_bytes(self, cell)) {
    RD_PUSH(self->ir->arena, &shape, element->size);
    cell = self->target->i8;
  } else if (element && has_spare_bits(element)) {
    cell = mlirIntegerTypeGet(self->ir->context, (unsigned)(8 * element->size));
  }
  return rd_tensor_type(shape, cell);
}

static MlirType find_lowered_type(rd_lowering *self, MlirType type) {
  rd_integers shape = rd_shape(self->ir, type);
  if (rd_is_tile_type(type)) {
    const redist_layout *layout = rd_layout_of_type(self->ir, self->source, type);
    for (int d = 0; d < shape.count; d++)
      shape.items[d] = rd_agreed_extent(self, layout, d);
  }
  if (mlirTypeIsARankedTensor(type) || rd_is_row_of_bytes(self, type))
    return stored_tensor(self, shape, rd_element_type(type));
  bool computable = mlirTypeIsAInteger(type) && mlirIntegerTypeIsSignless(type);
  return is_element(type) && !computable ? rd_element_type(stored_tensor(self, shape, type)) : type;
}

MlirType rd_lowered_type(rd_lowering *self, MlirType type) {
  MlirType lowered = {rd_map_get(&self->types, type.ptr)};
  if (mlirTypeIsNull(lowered)) {
    lowered = find_lowered_type(self, type);
    rd_map_put(&self->types, type.ptr, lowered.ptr);
  }
  return lowered;
}

MlirType rd_buffer_type(rd_lowering *self, MlirType type) {
  return rd_memref_like(self->ir, mlirTypeIsARankedTensor(type)
                                      ? rd_lowered_type(self, type)
                                      : stored_tensor(self, (rd_integers){0}, type));
}

MlirValue rd_build_cell_view(rd_lowering *self, rd_builder *builder, MlirType scalar,
                             MlirValue array, MlirValue index) {
  MlirValue size =
      rd_build_index(builder, rd_element_of_type(self->ir, self->source, scalar)->size);
  return rd_build_view(self->target, builder, rd_buffer_type(self, scalar), array,
                       rd_build_binary(builder, "arith.muli", index, size), (rd_values){0});
}

MlirValue rd_build_as_tile(rd_builder *builder, MlirValue tensor, MlirType tile) {
  return rd_build_value(builder, "tensor.cast", tile, RD_VALUES(tensor));
}

MlirValue rd_build_unset_tile(rd_lowering *self, rd_builder *builder, MlirValue like) {
  return rd_build_value(builder, "tensor.empty", mlirValueGetType(like),
                        rd_open_extents(self, rd_layout_of_tile(self, like)));
}

static void lower_values(rd_lowering *self, rd_values values) {
  for (int i = 0; i < values.count; i++)
    mlirValueSetType(values.items[i], rd_lowered_type(self, mlirValueGetType(values.items[i])));
}

static void lower_signature(rd_lowering *self, MlirOperation function) {
  rd_ir *ir = self->ir;
  MlirType type = rd_function_type(function);
  rd_types inputs = {0}, results = {0};
  for (intptr_t i = 0; i < mlirFunctionTypeGetNumInputs(type); i++)
    RD_PUSH(ir->arena, &inputs, rd_lowered_type(self, mlirFunctionTypeGetInput(type, i)));
  for (intptr_t i = 0; i < mlirFunctionTypeGetNumResults(type); i++)
    RD_PUSH(ir->arena, &results, rd_lowered_type(self, mlirFunctionTypeGetResult(type, i)));
  rd_set_function_type(ir, function, inputs, results);
}

void rd_lower_types(rd_lowering *self, MlirOperation function) {
  rd_ir *ir = self->ir;
  rd_ops ops = rd_nested_ops(ir, function);
  RD_PUSH(ir->arena, &ops, function);
  for (int i = 0; i < ops.count; i++) {
    lower_values(self, rd_results(ir, ops.items[i]));
    for (int region = 0; region < mlirOperationGetNumRegions(ops.items[i]); region++)
      for (MlirBlock block = rd_body(ops.items[i], region); !mlirBlockIsNull(block);
           block = mlirBlockGetNextInRegion(block))
        lower_values(self, rd_arguments(ir, block));
  }
  lower_signature(self, function);
}
