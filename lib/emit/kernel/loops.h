/* A linalg.generic as a kernel of plain loops. */
#ifndef RD_EMIT_LOOPS_H
#define RD_EMIT_LOOPS_H

#include "emit/kernel/scope.h"

void rd_emit_loops(rd_scope *run, MlirOperation op);

#endif
