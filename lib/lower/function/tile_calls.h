/* Calls of the run time on tiles. Each goes through a small function on tensors, which tells
 * bufferization what is read and what is written. */
#ifndef RD_LOWER_TILE_CALLS_H
#define RD_LOWER_TILE_CALLS_H

#include "lower/function/lowering.h"

/* The callee is an rt_lowered_op, and gets the last four lists in this order. */
typedef struct {
  const char *callee; /* Without "rt_lowered_". */
  rd_values numbers;  /* Of type index. */
  rd_values reads, updates;
  rd_values makes;   /* Results of the op that is being replaced. */
  rd_values buffers; /* Memrefs. */
  /* If set, this builds a call for `op` in place of that one, and the numbers may have any type. */
  void (*build)(rd_lowering *self, rd_builder *builder, MlirOperation op, MlirValue plan,
                const MlirValue *numbers, const MlirValue *pointers);
  MlirOperation op;
} rd_tile_call;

/* Gives the updated tiles, and then the new ones. A new tile that the function returns is made in
 * the caller's memory. */
rd_values rd_build_tile_call(rd_lowering *self, rd_builder *builder, rd_tile_call call);

#endif
