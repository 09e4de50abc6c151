/* The emitters that the table in table.c chooses between. */
#ifndef RD_EMIT_OPS_H
#define RD_EMIT_OPS_H

#include "emit/kernel/scope.h"

/* control.c */
void rd_emit_for(rd_scope *scope, MlirOperation op);
void rd_emit_while(rd_scope *scope, MlirOperation op);
void rd_emit_if(rd_scope *scope, MlirOperation op);

/* calls.c */
void rd_emit_call(rd_scope *run, MlirOperation op);
void rd_emit_scalar_call(rd_scope *scope, MlirOperation op);

/* constant.c */
void rd_emit_constant(rd_scope *run, MlirOperation op);

/* products.c */
void rd_emit_product(rd_scope *run, MlirOperation op);

/* strip_loop.c */
void rd_emit_strip_loop(rd_scope *run, MlirOperation op);

/* updates.c */
void rd_emit_insert(rd_scope *run, MlirOperation op);
void rd_emit_index_update(rd_scope *run, MlirOperation op);

/* shift.c */
void rd_emit_shift(rd_scope *run, MlirOperation op);

/* routines.c */
void rd_emit_routine(rd_scope *run, MlirOperation op);

/* fft.c */
void rd_emit_fft(rd_scope *run, MlirOperation op);

#endif
