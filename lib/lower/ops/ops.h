/* The functions that the table in table.c chooses between. Each replaces its op, or changes it in
 * place. To add an op, give it a row there. */
#ifndef RD_LOWER_OPS_H
#define RD_LOWER_OPS_H

#include "lower/function/lowering.h"

typedef void rd_op_lowering(rd_lowering *self, MlirOperation op);

/* Lowers every op and type of the target's `unlowered` functions, and of those that this adds. */
void rd_lower_functions(rd_lowering *self);

/* calls.c */
rd_op_lowering rd_lower_call;
/* control.c */
rd_op_lowering rd_lower_for, rd_lower_while, rd_lower_combine;
/* generic.c, index_update.c, insert.c and tree.c */
rd_op_lowering rd_lower_generic, rd_lower_index_update, rd_lower_tile_insert, rd_lower_tree;
/* indices.c */
rd_op_lowering rd_lower_size, rd_lower_global_index, rd_lower_local_index;
/* fft.c */
rd_op_lowering rd_lower_fft;
/* routines.c */
rd_op_lowering rd_lower_routine;
/* steps.c */
rd_op_lowering rd_lower_unify, rd_lower_step, rd_lower_shift;
/* tiles.c */
rd_op_lowering rd_lower_splat_tile, rd_lower_constant_tile, rd_lower_empty, rd_lower_identity,
    rd_lower_tile_reshape;
/* cells.c */
rd_op_lowering rd_mend_extract, rd_mend_insert, rd_mend_load, rd_mend_store, rd_mend_generic,
    rd_mend_cast;

#endif
