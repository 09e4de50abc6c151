/* The part of a block that some values need, and copies of it. */
#ifndef RD_IR_SLICES_H
#define RD_IR_SLICES_H

#include "ir/build.h"

typedef struct {
  rd_ops ops;    /* In order. */
  rd_map needed; /* Every value that they use, and those asked for. */
} rd_block_slice;

rd_block_slice rd_backward_slice(rd_ir *ir, MlirBlock block, rd_values values);
bool rd_slice_needs(const rd_block_slice *slice, MlirValue value);

/* `copies` says what stands for a value, and gains the results. Any other stands for itself. */
void rd_copy_ops(rd_builder *builder, rd_ops ops, rd_map *copies);
MlirValue rd_copy_of(const rd_map *copies, MlirValue value);

#endif
