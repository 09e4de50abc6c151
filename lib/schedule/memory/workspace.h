/* Measuring a schedule: what a rank needs beyond its arguments and results. */
#ifndef RD_SCHEDULE_WORKSPACE_H
#define RD_SCHEDULE_WORKSPACE_H

#include "schedule/form/tiles.h"

/* Fills in scratch_bytes and workspace, once the buffers have their homes. */
void rd_measure_schedule(rd_schedule *schedule);
/* Says why the function does not fit its limit, and names the tiles that are alive at its peak. */
const char *rd_describe_excess(const rd_schedule *schedule);

#endif
