/* The memory that each buffer starts at: a slot of the workspace, or a result. */
#ifndef RD_SCHEDULE_HOMES_H
#define RD_SCHEDULE_HOMES_H

#include "schedule/form/tiles.h"

typedef RD_VECTOR(rd_buffer *) rd_buffers;

/* In the order in which their memory is reserved. */
rd_buffers rd_buffers_by_start(const rd_schedule *schedule);
/* The buffer that the function returns as that result; NULL for a scalar. */
rd_buffer *rd_returned_buffer(const rd_schedule *schedule, int result);
/* Whether the buffer can use a result's memory before `returned` needs it. */
bool rd_may_borrow(const rd_buffer *buffer, const rd_buffer *returned);

/* Writes the buffers' homes as redist.homes. */
void rd_write_homes(const rd_schedule *schedule);
/* Reads them, and reports an error if two buffers would need one memory at the same time. */
bool rd_read_homes(rd_schedule *schedule);
/* Fills in slot_count and slot_bytes. */
void rd_count_slots(rd_schedule *schedule);

#endif
