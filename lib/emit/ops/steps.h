/* The ops that move tiles between layouts. */
#ifndef RD_EMIT_STEPS_H
#define RD_EMIT_STEPS_H

#include "emit/kernel/scope.h"
#include "redist/step.h"

void rd_emit_step(rd_scope *run, MlirOperation op, redist_step_kind kind);
void rd_emit_unify(rd_scope *run, MlirOperation op);
void rd_emit_wait(rd_scope *run, MlirOperation op);

#endif
