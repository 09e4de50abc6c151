/* A per-rank op of the `shard` dialect while it is lowered. */
#ifndef RD_IMPORT_SHARD_RANK_OP_H
#define RD_IMPORT_SHARD_RANK_OP_H

#include "import/shard/read.h"
#include "ir/manual.h"

typedef struct {
  rd_shard_reader *reader;
  MlirOperation op;
  rd_builder at;
  const redist_mesh *grid; /* The one that it names. */
  rd_manual manual;        /* The function's. */
} rd_rank_op;

/* Gives the values that replace the op's results; none after an error. */
typedef rd_values rd_rank_lowering(rd_rank_op *self);

/* collectives.c */
rd_rank_lowering rd_shard_all_gather, rd_shard_all_reduce, rd_shard_all_slice, rd_shard_all_to_all,
    rd_shard_reduce_scatter, rd_shard_broadcast, rd_shard_gather, rd_shard_scatter, rd_shard_reduce,
    rd_shard_shift, rd_shard_tile_halo;
/* indices.c */
rd_rank_lowering rd_shard_linear_index, rd_shard_multi_index, rd_shard_neighbours,
    rd_shard_shard_shape;

/* A list in which each `?` of the attribute stands for the next operand, from `*operand` on. */
rd_values rd_rank_op_list(rd_rank_op *self, const char *name, int *operand);

#endif
