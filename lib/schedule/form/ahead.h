/* A step with redist.ahead fetches a tile for the next trip of its loop, so the last trip leaves it
 * out. */
#ifndef RD_SCHEDULE_AHEAD_H
#define RD_SCHEDULE_AHEAD_H

#include "ir/ir.h"

/* The index in the last of two or more trips of an scf.for, if that is a small constant. Otherwise
 * -1, as for any other op. */
int64_t rd_last_index(MlirOperation loop);
/* Reports an error if the op may not have redist.ahead. */
void rd_check_ahead(rd_ir *ir, MlirOperation op);

#endif
