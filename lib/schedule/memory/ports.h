/* Which results may be in the memory of which arguments. */
#ifndef RD_SCHEDULE_PORTS_H
#define RD_SCHEDULE_PORTS_H

#include "schedule/form/tiles.h"

/* Fills in port_times, once the buffers have their homes. */
void rd_find_port_times(rd_schedule *schedule);
/* Whether the caller may give the op the same memory for both, one of which it writes. */
bool rd_may_be_one_memory(const rd_schedule *schedule, MlirOperation op, const rd_buffer *argument,
                          const rd_buffer *written);

#endif
