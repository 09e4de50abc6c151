/* Moving a group of ops into a strip loop. */
#ifndef RD_SCHEDULE_ENCLOSE_H
#define RD_SCHEDULE_ENCLOSE_H

#include "schedule/passes/strips/group.h"

/* `schedule` is the group's. It learns the new values, so other groups of it stay usable if they
 * have no op between this one's first and last. */
void rd_enclose_in_strips(rd_schedule *schedule, rd_strip_group *group, int64_t size);

#endif
