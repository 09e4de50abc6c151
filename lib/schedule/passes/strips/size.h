/* Whether a strip loop pays, and how long its strips should be. */
#ifndef RD_SCHEDULE_SIZE_H
#define RD_SCHEDULE_SIZE_H

#include "schedule/passes/passes.h"
#include "schedule/passes/strips/group.h"

typedef struct {
  int64_t size;  /* 0 if the loop does not pay. */
  double spared; /* The bytes of the tiles that would exist only in strips. */
} rd_strip_plan;

rd_strip_plan rd_plan_strips(const rd_strip_group *group, const rd_effort *effort);

/* A tile is worth sparing from this many times the bytes of a strip. */
enum { RD_STRIPS_OF_A_SEED = 4 };
/* Whether the tile, which may be NULL, is too large to stay in the cache from kernel to kernel. */
bool rd_is_streamed(const rd_schedule *schedule, const rd_tile *tile);

#endif
