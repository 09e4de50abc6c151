/* The lowering of each tensor op, and the pieces that they share. A lowering builds before the
 * op and gives the value that replaces it, or a null value if the op stays, as after an error. */
#ifndef RD_IMPORT_TENSOR_LOWERING_H
#define RD_IMPORT_TENSOR_LOWERING_H

#include "ir/generic.h"

typedef MlirValue rd_tensor_lowering(rd_builder *builder, MlirOperation op);

rd_tensor_lowering rd_lower_splat, rd_lower_generate, rd_lower_from_elements, rd_lower_insert,
    rd_lower_bitcast, rd_lower_reshape, rd_lower_extract_slice, rd_lower_insert_slice, rd_lower_pad,
    rd_lower_concat, rd_lower_gather, rd_lower_scatter, rd_lower_pack, rd_lower_unpack,
    rd_lower_collapse, rd_lower_expand, rd_lower_constant, rd_lower_poison, rd_lower_alloc,
    rd_lower_materialize;

/* An offset, a size or a stride: a constant, or else a value. */
typedef struct {
  int64_t constant; /* REDIST_DYNAMIC for a value. */
  MlirValue value;
} rd_mixed;

/* Reads a list such as `static_offsets`, whose unknown entries are the operands from *next on. */
const rd_mixed *rd_mixed_list(rd_ir *ir, MlirOperation op, const char *name, int *next);
MlirValue rd_mixed_value(rd_builder *builder, rd_mixed mixed);

typedef struct {
  int dim_count;
  const rd_mixed *offsets, *sizes, *strides;
} rd_slice;

/* Of a tensor.extract_slice or a tensor.insert_slice. */
rd_slice rd_slice_of(rd_ir *ir, MlirOperation op);
/* For each dimension of the slice, the dimension of `type` that it is, or -1 if it is dropped. */
rd_integers rd_slice_kept_dims(rd_ir *ir, const rd_slice *slice, MlirType type);
/* Whether the slice takes all of that dimension of the tensor. */
bool rd_slice_spans(const rd_slice *slice, int dim, MlirValue tensor);

/* A parallel linalg.generic that makes a tensor of `type`, whose unknown extents are `sizes`.
 * *body builds in its body, which the caller ends with rd_build_yield. */
MlirValue rd_build_map(rd_builder *builder, MlirType type, rd_values sizes, int input_count,
                       const rd_access *inputs, rd_builder *body);
MlirValue rd_build_copy(rd_builder *builder, MlirType type, rd_values sizes, rd_access input);
MlirValue rd_build_lookup(rd_builder *body, MlirValue tensor, rd_values indices);
MlirValue rd_build_splat(rd_builder *builder, MlirType type, rd_values sizes, MlirValue scalar);
/* Takes over the op's body, which gives an element from its indices. */
MlirValue rd_build_generated(rd_builder *builder, MlirOperation op, rd_values sizes);
MlirValue rd_build_insert(rd_builder *builder, MlirValue into, MlirValue source, rd_values offsets);
/* `source` has a dimension for each of the slice's, and the sizes that do not span are constant. */
MlirValue rd_build_strided_insert(rd_builder *builder, MlirValue into, MlirValue source,
                                  const rd_slice *slice);
MlirValue rd_build_extend(rd_builder *builder, MlirValue source, rd_integers low, rd_integers high,
                          MlirAttribute periodic);
rd_mixed rd_build_extent(rd_builder *builder, MlirValue tensor, int dim);
/* The tensor's unknown extents. */
rd_values rd_build_unknown_extents(rd_builder *builder, MlirValue tensor);
/* The same elements as a tensor of `type`, which has the same unknown extents. */
MlirValue rd_build_reshaped(rd_builder *builder, MlirValue tensor, MlirType type);
/* The part of the tensor with the known shape of `type`, from `offset` along `dim` and 0 elsewhere.
 */
MlirValue rd_build_box(rd_builder *builder, MlirValue tensor, int dim, int64_t offset,
                       MlirType type);

#endif
