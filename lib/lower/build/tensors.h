/* Cells and slices of tensors, and the passages between tensors and memrefs. */
#ifndef RD_LOWER_TENSORS_H
#define RD_LOWER_TENSORS_H

#include "ir/build.h"

/* One of each for every dimension. Those that are constants become static. */
typedef struct {
  rd_values offsets, sizes, strides;
} rd_slice;

void rd_slice_add(rd_builder *builder, rd_slice *slice, MlirValue offset, MlirValue size,
                  int64_t stride);
/* The result lacks the first `dropped` dimensions, whose sizes are 1. */
MlirValue rd_build_extract_slice(rd_builder *builder, MlirValue tensor, rd_slice slice,
                                 int dropped);
MlirValue rd_build_insert_slice(rd_builder *builder, MlirValue part, MlirValue tensor,
                                rd_slice slice);
MlirValue rd_build_extract_cell(rd_builder *builder, MlirValue tensor, rd_values indices);
MlirValue rd_build_insert_cell(rd_builder *builder, MlirValue cell, MlirValue tensor,
                               rd_values indices);

/* The dense memref with a tensor's shape and element. */
MlirType rd_memref_like(rd_ir *ir, MlirType tensor);
MlirValue rd_build_alloc(rd_builder *builder, MlirType memref, rd_values extents);
/* No other tensor may be made of a writable memref. */
MlirValue rd_build_to_tensor(rd_builder *builder, MlirValue memref, MlirType tensor, bool writable);
/* Only for an argument of a function that has been through rd_keep_as_call. */
MlirValue rd_build_to_buffer(rd_builder *builder, MlirValue tensor);
/* bufferization.materialize_in_destination. If `alone`, no tensor has been made of the memref. */
void rd_build_copy_out(rd_builder *builder, MlirValue tensor, MlirValue memref, bool alone);
/* For a memref of one cell. */
MlirValue rd_build_load(rd_builder *builder, MlirValue memref, MlirType type);
void rd_build_store(rd_builder *builder, MlirValue scalar, MlirValue memref);

/* Bufferization knows what a call reads and writes, but loses track of a bufferization.to_buffer
 * once `cse` has merged it or `canonicalize` has folded it. So that op is only used on the
 * arguments of functions that are never inlined. This marks one such argument. */
void rd_keep_as_call(rd_ir *ir, MlirOperation function, int argument, bool written);

#endif
