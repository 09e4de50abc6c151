/* Which emitter translates which op. */
#ifndef RD_EMIT_TABLE_H
#define RD_EMIT_TABLE_H

#include "emit/kernel/scope.h"

/* What rd_emit_op calls. */
void rd_emit_by_table(rd_scope *scope, MlirOperation op);

#endif
