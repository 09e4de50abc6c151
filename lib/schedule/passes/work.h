/* How much work an op is. These are guesses, for speed only. */
#ifndef RD_SCHEDULE_WORK_H
#define RD_SCHEDULE_WORK_H

#include "ir/ir.h"

/* One that has not been started. */
bool rd_is_large_step(rd_ir *ir, MlirOperation op);
/* Whether it may move along with a start or a wait, at little cost in memory. */
bool rd_is_light(rd_ir *ir, MlirOperation op);
bool rd_is_long(rd_ir *ir, MlirOperation op);

/* For scalar ops: one that takes no instruction, and one that takes dozens. */
bool rd_is_free(MlirOperation op);
bool rd_is_function(MlirOperation op);

#endif
