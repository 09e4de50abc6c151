/* Ops that give indices and sizes, or one element of a tile. */
#ifndef RD_EMIT_INDICES_H
#define RD_EMIT_INDICES_H

#include "emit/kernel/scope.h"

void rd_emit_loop_index(rd_scope *scope, MlirOperation op);
void rd_emit_global_index(rd_scope *scope, MlirOperation op);
void rd_emit_local_index(rd_scope *scope, MlirOperation op);
void rd_emit_size(rd_scope *scope, MlirOperation op);
void rd_emit_dim(rd_scope *scope, MlirOperation op);
void rd_emit_extract(rd_scope *scope, MlirOperation op);
/* The two conversions as C, along a dimension of one of the function's layouts. */
const char *rd_global_index(rd_scope *scope, int layout_index, int dim, const char *local);
const char *rd_local_index(rd_scope *scope, int layout_index, int dim, const char *global);

#endif
