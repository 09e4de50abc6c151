/* Slices. A fixed one is a copy through shifted subscripts, which partitioning can turn into a
 * halo exchange; one that is placed at run time is a lookup. */
#include "import/tensor/lowering.h"

#include "redist/layout.h"

const rd_mixed *rd_mixed_list(rd_ir *ir, MlirOperation op, const char *name, int *next) {
  rd_integers constants = rd_integers_of(ir, rd_attribute(op, name));
  rd_mixed *list = RD_NEW(ir->arena, rd_mixed, constants.count);
  for (int i = 0; i < constants.count; i++) {
    list[i].constant = constants.items[i];
    if (list[i].constant == REDIST_DYNAMIC) {
      list[i].value = rd_operand(op, (*next)++);
      rd_constant_integer(list[i].value, &list[i].constant);
    }
  }
  return list;
}

MlirValue rd_mixed_value(rd_builder *builder, rd_mixed mixed) {
  return mlirValueIsNull(mixed.value) ? rd_build_index(builder, mixed.constant) : mixed.value;
}

rd_slice rd_slice_of(rd_ir *ir, MlirOperation op) {
  int next = rd_op_is(op, "tensor.insert_slice") ? 2 : 1;
  rd_slice slice = {.dim_count =
                        (int)mlirDenseArrayGetNumElements(rd_attribute(op, "static_sizes"))};
  slice.offsets = rd_mixed_list(ir, op, "static_offsets", &next);
  slice.sizes = rd_mixed_list(ir, op, "static_sizes", &next);
  slice.strides = rd_mixed_list(ir, op, "static_strides", &next);
  return slice;
}

/* The earliest tensor whose shape this one has taken as a generic's output. */
static MlirValue shaped_like(MlirValue tensor) {
  for (MlirOperation op; rd_op_is(op = rd_producer(tensor), "linalg.generic");)
    tensor = rd_operand(op, (int)(mlirOperationGetNumOperands(op) - mlirOperationGetNumResults(op) +
                                  mlirOpResultGetResultNumber(tensor)));
  return tensor;
}

bool rd_slice_spans(const rd_slice *slice, int dim, MlirValue tensor) {
  if (slice->offsets[dim].constant != 0 || slice->strides[dim].constant != 1)
    return false;
  rd_mixed size = slice->sizes[dim];
  if (size.constant != REDIST_DYNAMIC)
    return size.constant == mlirShapedTypeGetDimSize(mlirValueGetType(tensor), dim);
  MlirOperation measure = rd_producer(size.value);
  int64_t measured = 0;
  tensor = shaped_like(tensor);
  if (rd_op_is(measure, "tensor.dim") &&
      mlirValueEqual(shaped_like(rd_operand(measure, 0)), tensor) &&
      rd_constant_integer(rd_operand(measure, 1), &measured) && measured == dim)
    return true;
  MlirType type = mlirValueGetType(tensor);
  int unknown = 0;
  for (int d = 0; d < dim; d++)
    unknown += mlirShapedTypeIsDynamicDim(type, d);
  return rd_op_is(rd_producer(tensor), "tensor.empty") && mlirShapedTypeIsDynamicDim(type, dim) &&
         mlirValueEqual(rd_operand(rd_producer(tensor), unknown), size.value);
}

rd_integers rd_slice_kept_dims(rd_ir *ir, const rd_slice *slice, MlirType type) {
  rd_integers shape = rd_shape(ir, type), kept = {0};
  for (int d = 0, next = 0; d < slice->dim_count; d++) {
    bool is_unit = mlirValueIsNull(slice->sizes[d].value) && slice->sizes[d].constant == 1;
    bool dropped = is_unit && (next == shape.count || shape.items[next] != 1);
    RD_PUSH(ir->arena, &kept, dropped ? -1 : next++);
  }
  return kept;
}

static bool is_fixed(const rd_slice *slice, MlirValue tensor) {
  for (int d = 0; d < slice->dim_count; d++)
    if (!rd_slice_spans(slice, d, tensor) && (slice->offsets[d].constant == REDIST_DYNAMIC ||
                                              slice->strides[d].constant == REDIST_DYNAMIC))
      return false;
  return true;
}

static rd_access shifted_access(rd_ir *ir, MlirValue tensor, const rd_slice *slice,
                                rd_integers loops, int loop_count) {
  rd_subscript *subscripts = RD_NEW(ir->arena, rd_subscript, slice->dim_count);
  for (int d = 0; d < slice->dim_count; d++) {
    int64_t *strides = RD_NEW(ir->arena, int64_t, loop_count);
    if (loops.items[d] >= 0)
      strides[loops.items[d]] = slice->strides[d].constant;
    subscripts[d] = rd_slice_spans(slice, d, tensor)
                        ? rd_linear_subscript(ir, loop_count, strides, 0)
                        : rd_inner_subscript(ir, loop_count, strides, slice->offsets[d].constant);
  }
  return (rd_access){tensor, slice->dim_count, subscripts};
}

MlirValue rd_build_lookup(rd_builder *body, MlirValue tensor, rd_values indices) {
  rd_values operands = RD_VALUES(tensor);
  for (int d = 0; d < indices.count; d++)
    RD_PUSH(body->ir->arena, &operands, indices.items[d]);
  return rd_build_value(body, "tensor.extract", rd_element_type(mlirValueGetType(tensor)),
                        operands);
}

static MlirValue sliced_index(rd_builder *body, const rd_slice *slice, int d, int loop) {
  MlirValue offset = rd_mixed_value(body, slice->offsets[d]);
  if (loop < 0)
    return offset;
  MlirValue index = rd_build_loop_index(body, loop);
  if (slice->strides[d].constant != 1)
    index = rd_build_binary(body, "arith.muli", index, rd_mixed_value(body, slice->strides[d]));
  return slice->offsets[d].constant == 0 ? index
                                         : rd_build_binary(body, "arith.addi", index, offset);
}

/* `type` may lack dimensions of extent 1. */
static MlirValue build_slice(rd_builder *builder, MlirValue tensor, const rd_slice *slice,
                             MlirType type) {
  rd_ir *ir = builder->ir;
  rd_integers loops = rd_slice_kept_dims(ir, slice, type);
  rd_values sizes = {0};
  bool whole = mlirTypeEqual(type, mlirValueGetType(tensor));
  for (int d = 0; d < slice->dim_count; d++) {
    whole = whole && rd_slice_spans(slice, d, tensor);
    if (!mlirValueIsNull(slice->sizes[d].value))
      RD_PUSH(ir->arena, &sizes, slice->sizes[d].value);
  }
  if (whole)
    return tensor;
  if (is_fixed(slice, tensor))
    return rd_build_copy(
        builder, type, sizes,
        shifted_access(ir, tensor, slice, loops, (int)mlirShapedTypeGetRank(type)));
  rd_builder body;
  MlirValue sliced = rd_build_map(builder, type, sizes, 0, NULL, &body);
  rd_values indices = {0};
  for (int d = 0; d < slice->dim_count; d++)
    RD_PUSH(ir->arena, &indices, sliced_index(&body, slice, d, (int)loops.items[d]));
  rd_build_yield(&body, RD_VALUES(rd_build_lookup(&body, tensor, indices)));
  return sliced;
}

MlirValue rd_build_box(rd_builder *builder, MlirValue tensor, int dim, int64_t offset,
                       MlirType type) {
  rd_ir *ir = builder->ir;
  rd_integers shape = rd_shape(ir, type);
  rd_mixed *offsets = RD_NEW(ir->arena, rd_mixed, shape.count);
  rd_mixed *sizes = RD_NEW(ir->arena, rd_mixed, shape.count);
  rd_mixed *strides = RD_NEW(ir->arena, rd_mixed, shape.count);
  for (int d = 0; d < shape.count; d++) {
    offsets[d].constant = d == dim ? offset : 0;
    sizes[d].constant = shape.items[d];
    strides[d].constant = 1;
  }
  return build_slice(builder, tensor, &(rd_slice){shape.count, offsets, sizes, strides}, type);
}

MlirValue rd_lower_extract_slice(rd_builder *builder, MlirOperation op) {
  rd_slice slice = rd_slice_of(builder->ir, op);
  return build_slice(builder, rd_operand(op, 0), &slice, mlirValueGetType(rd_result(op, 0)));
}

MlirValue rd_lower_insert_slice(rd_builder *builder, MlirOperation op) {
  rd_ir *ir = builder->ir;
  MlirValue source = rd_operand(op, 0), into = rd_operand(op, 1);
  rd_slice slice = rd_slice_of(ir, op);
  rd_integers shape = rd_integers_of(ir, rd_attribute(op, "static_sizes"));
  MlirType type = rd_tensor_type(shape, rd_element_type(mlirValueGetType(source)));
  bool whole = mlirTypeEqual(type, mlirValueGetType(into)), strided = false, sized = true;
  rd_values offsets = {0};
  for (int d = 0; d < slice.dim_count; d++) {
    if (slice.sizes[d].constant == 0)
      return into;
    bool spans = rd_slice_spans(&slice, d, into);
    whole = whole && spans;
    sized = sized && (spans || slice.sizes[d].constant != REDIST_DYNAMIC);
    strided = strided || (slice.strides[d].constant != 1 && slice.sizes[d].constant != 1);
    RD_PUSH(ir->arena, &offsets, rd_mixed_value(builder, slice.offsets[d]));
  }
  if (strided && !sized) {
    rd_op_error(ir, op, "a strided tensor.insert_slice needs constant sizes");
    return (MlirValue){NULL};
  }
  source = rd_build_reshaped(builder, source, type);
  if (whole)
    return source;
  return strided ? rd_build_strided_insert(builder, into, source, &slice)
                 : rd_build_insert(builder, into, source, offsets);
}
