#include "lower/build/tensors.h"

#include <mlir-c/AffineMap.h>

enum { ALIGNMENT = 64 };

void rd_slice_add(rd_builder *builder, rd_slice *slice, MlirValue offset, MlirValue size,
                  int64_t stride) {
  redist_arena *arena = builder->ir->arena;
  RD_PUSH(arena, &slice->offsets, offset);
  RD_PUSH(arena, &slice->sizes, size);
  RD_PUSH(arena, &slice->strides, rd_build_index(builder, stride));
}

/* Gives the constants, with a mark for each other value, which goes to the operands. */
static rd_integers split_constants(rd_ir *ir, rd_values values, rd_values *operands) {
  rd_integers constants = {0};
  for (int i = 0; i < values.count; i++) {
    int64_t constant;
    if (!rd_constant_integer(values.items[i], &constant)) {
      constant = mlirShapedTypeGetDynamicSize();
      RD_PUSH(ir->arena, operands, values.items[i]);
    }
    RD_PUSH(ir->arena, &constants, constant);
  }
  return constants;
}

static MlirValue build_slice_op(rd_builder *builder, const char *name, MlirType type,
                                rd_values operands, rd_slice slice) {
  static const char *const names[] = {"static_offsets", "static_sizes", "static_strides"};
  rd_ir *ir = builder->ir;
  const rd_values lists[] = {slice.offsets, slice.sizes, slice.strides};
  rd_attributes attributes = {0};
  rd_integers segments = {0};
  for (int i = 0; i < operands.count; i++)
    RD_PUSH(ir->arena, &segments, 1);
  for (size_t i = 0; i < RD_COUNT(lists); i++) {
    int before = operands.count;
    MlirAttribute constants = rd_integers_attribute(ir, split_constants(ir, lists[i], &operands));
    RD_PUSH(ir->arena, &attributes, (rd_named){names[i], constants});
    RD_PUSH(ir->arena, &segments, operands.count - before);
  }
  RD_PUSH(ir->arena, &attributes,
          (rd_named){"operandSegmentSizes", rd_segments_attribute(ir, segments)});
  return rd_result(rd_build(builder, (rd_op_spec){name, operands, RD_TYPES(type), attributes, 0}),
                   0);
}

MlirValue rd_build_extract_slice(rd_builder *builder, MlirValue tensor, rd_slice slice,
                                 int dropped) {
  rd_values kept = {slice.sizes.items + dropped, slice.sizes.count - dropped, 0};
  MlirType type = rd_tensor_type(split_constants(builder->ir, kept, &(rd_values){0}),
                                 rd_element_type(mlirValueGetType(tensor)));
  return build_slice_op(builder, "tensor.extract_slice", type, RD_VALUES(tensor), slice);
}

MlirValue rd_build_insert_slice(rd_builder *builder, MlirValue part, MlirValue tensor,
                                rd_slice slice) {
  return build_slice_op(builder, "tensor.insert_slice", mlirValueGetType(tensor),
                        RD_VALUES(part, tensor), slice);
}

static rd_values followed_by(rd_ir *ir, rd_values first, rd_values rest) {
  for (int i = 0; i < rest.count; i++)
    RD_PUSH(ir->arena, &first, rest.items[i]);
  return first;
}

MlirValue rd_build_extract_cell(rd_builder *builder, MlirValue tensor, rd_values indices) {
  return rd_build_value(builder, "tensor.extract", rd_element_type(mlirValueGetType(tensor)),
                        followed_by(builder->ir, RD_VALUES(tensor), indices));
}

MlirValue rd_build_insert_cell(rd_builder *builder, MlirValue cell, MlirValue tensor,
                               rd_values indices) {
  return rd_build_value(builder, "tensor.insert", mlirValueGetType(tensor),
                        followed_by(builder->ir, RD_VALUES(cell, tensor), indices));
}

MlirType rd_memref_like(rd_ir *ir, MlirType tensor) {
  rd_integers shape = rd_shape(ir, tensor);
  return mlirMemRefTypeContiguousGet(rd_element_type(tensor), shape.count, shape.items,
                                     mlirAttributeGetNull());
}

MlirValue rd_build_alloc(rd_builder *builder, MlirType memref, rd_values extents) {
  rd_ir *ir = builder->ir;
  rd_attributes attributes = RD_ATTRIBUTES(
      {"operandSegmentSizes", rd_segments_attribute(ir, RD_INTEGERS(extents.count, 0))},
      {"alignment", rd_i64_attribute(ir, ALIGNMENT)});
  return rd_result(
      rd_build(builder, (rd_op_spec){"memref.alloc", extents, RD_TYPES(memref), attributes, 0}), 0);
}

static MlirAttribute flag(rd_builder *builder, bool set) {
  return set ? mlirUnitAttrGet(builder->ir->context) : mlirAttributeGetNull();
}

MlirValue rd_build_to_tensor(rd_builder *builder, MlirValue memref, MlirType tensor,
                             bool writable) {
  rd_op_spec spec = {
      "bufferization.to_tensor", RD_VALUES(memref), RD_TYPES(tensor),
      RD_ATTRIBUTES({"restrict", flag(builder, true)}, {"writable", flag(builder, writable)}), 0};
  return rd_result(rd_build(builder, spec), 0);
}

MlirValue rd_build_to_buffer(rd_builder *builder, MlirValue tensor) {
  rd_op_spec spec = {"bufferization.to_buffer", RD_VALUES(tensor),
                     RD_TYPES(rd_memref_like(builder->ir, mlirValueGetType(tensor))),
                     RD_ATTRIBUTES({"read_only", flag(builder, true)}), 0};
  return rd_result(rd_build(builder, spec), 0);
}

void rd_build_copy_out(rd_builder *builder, MlirValue tensor, MlirValue memref, bool alone) {
  rd_build(builder,
           (rd_op_spec){"bufferization.materialize_in_destination", RD_VALUES(tensor, memref),
                        .attributes = RD_ATTRIBUTES({"restrict", flag(builder, alone)},
                                                    {"writable", flag(builder, true)})});
}

MlirValue rd_build_load(rd_builder *builder, MlirValue memref, MlirType type) {
  return rd_build_value(builder, "memref.load", type, RD_VALUES(memref));
}

void rd_build_store(rd_builder *builder, MlirValue scalar, MlirValue memref) {
  rd_build(builder, (rd_op_spec){"memref.store", .operands = RD_VALUES(scalar, memref)});
}

void rd_keep_as_call(rd_ir *ir, MlirOperation function, int argument, bool written) {
  MlirType type = mlirValueGetType(mlirBlockGetArgument(rd_body(function, 0), argument));
  MlirAffineMap dense = mlirAffineMapMultiDimIdentityGet(ir->context, mlirShapedTypeGetRank(type));
  rd_set_attribute(function, "no_inline", mlirUnitAttrGet(ir->context));
  rd_set_port_attribute(ir, function, RD_ARGUMENT, argument, "bufferization.buffer_layout",
                        mlirAffineMapAttrGet(dense));
  rd_set_port_attribute(ir, function, RD_ARGUMENT, argument, "bufferization.access",
                        rd_string_attribute(ir, written ? "read-write" : "read"));
}
