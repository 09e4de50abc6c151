/* Reading a function's schedule, which is also how it is verified. */
#ifndef RD_SCHEDULE_VERIFY_H
#define RD_SCHEDULE_VERIFY_H

#include "schedule/form/tiles.h"

/* How much of a schedule a function has. */
typedef enum { RD_WITH_KERNELS, RD_WITH_BUFFERS, RD_WITH_HOMES } rd_progress;

/* For a function that has passed rd_verify. NULL after an error: a decision that is malformed, or
 * that would change what the function computes. */
rd_schedule *rd_read_schedule(rd_ir *ir, MlirOperation function, rd_progress progress);

#endif
