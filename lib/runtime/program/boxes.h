/* A stencil runs on the cells that need no halo while the halos travel, and then on the slabs
 * around them. Where steps do not overlap work, there is one box. The engine keeps a failure for
 * rt_wait_step. */
#ifndef RT_BOXES_H
#define RT_BOXES_H

#include "runtime/program/runtime.h"
#include "support/tables.h"

/* Trip i of one of the loops reads, along a dimension of a step's result, the cells from
 * stride * i + lowest to stride * i + highest. */
typedef struct {
  int loop, step, dim;
  int64_t extent, stride, lowest, highest;
} rt_reach;

/* The trips from `first` to before `end` read nothing that travels. */
typedef struct {
  int64_t trips, first, end;
} rt_box_loop;

typedef struct {
  int64_t first[RD_MOST_BOX_LOOPS], end[RD_MOST_BOX_LOOPS]; /* The current box. */
  rt_context *context;
  const rt_reach *reaches;
  int reach_count, loop_count;
  rt_box_loop loops[RD_MOST_BOX_LOOPS];
  int64_t next; /* The first loop's next trip in the interior. */
  int slab;     /* The next one: two for each loop. */
} rt_boxes;

/* In place of rt_start_step. When it returns, `to` has all that comes from no other rank, and a
 * halo update no longer reads `from`. */
RT_API int rt_start_halo(rt_context *context, int step, const void *from, void *to);
/* For steps that have been started so. Borrows the reaches. */
RT_API rt_boxes rt_boxes_of(rt_context *context, int loop_count, const int64_t *trips,
                            int reach_count, const rt_reach *reaches);
/* False once there are no more. */
RT_API bool rt_next_box(rt_boxes *boxes);

#endif
