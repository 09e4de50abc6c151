/* The step whose routes depend on data. Its row of the step table has a layout of one dimension,
 * and the ranks that differ only in their block of that are a group. A member is a block's number.
 * In each run, every member hands every other a parcel of any length that the two agree on. */
#ifndef RT_POST_H
#define RT_POST_H

#include "runtime/program/runtime.h"

/* Of the items in a buffer. Members that have none for each other exchange no message. */
typedef struct {
  int64_t first, count;
} rt_parcel;

typedef struct {
  rt_context *context;
  int step;
  int size, own;   /* The size is 0 on a rank outside the mesh. */
  int *members[2]; /* At the other end of each link. */
  rt_parcel *even; /* One item for each member. */
} rt_post;

/* The row's element must be a byte, and its channel 0. */
RT_API int rt_post_method(rt_routing *routing);

/* Local. The tables live in the context. */
RT_API int rt_post_open(rt_context *context, int step, rt_post *post);
/* The member's position in the mesh. */
RT_API int64_t rt_post_position(const rt_post *post, int member);
/* Each list has a parcel for every member, this one too. The two buffers do not overlap. */
RT_API int rt_post_swap(const rt_post *post, const rt_parcel *sent, const rt_parcel *received,
                        int64_t item_bytes, const void *from, void *to);

#endif
