/* The emitters that the table in ops.c chooses between. */
#ifndef RD_EMIT_OPS_H
#define RD_EMIT_OPS_H

#include "emit/kernel/scope.h"

/* control.c */
void rd_emit_for(rd_scope *scope, MlirOperation op);
void rd_emit_while(rd_scope *scope, MlirOperation op);
void rd_emit_if(rd_scope *scope, MlirOperation op);

/* indices.c */
void rd_emit_loop_index(rd_scope *scope, MlirOperation op);
void rd_emit_global_index(rd_scope *scope, MlirOperation op);
void rd_emit_local_index(rd_scope *scope, MlirOperation op);
void rd_emit_size(rd_scope *scope, MlirOperation op);
void rd_emit_dim(rd_scope *scope, MlirOperation op);
void rd_emit_extract(rd_scope *scope, MlirOperation op);
/* The two conversions as C, along a dimension of one of the function's layouts. */
const char *rd_global_index(rd_scope *scope, int layout_index, int dim, const char *local);
const char *rd_local_index(rd_scope *scope, int layout_index, int dim, const char *global);

/* loops.c and contraction.c */
void rd_emit_loops(rd_scope *run, MlirOperation op);
void rd_emit_contraction(rd_scope *run, MlirOperation op);

/* updates.c */
void rd_emit_insert(rd_scope *run, MlirOperation op);
void rd_emit_index_update(rd_scope *run, MlirOperation op);

/* lines.c */
void rd_emit_sort(rd_scope *run, MlirOperation op);
void rd_emit_fft(rd_scope *run, MlirOperation op);

#endif
