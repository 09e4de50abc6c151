/* Takes a batch of items to their owners, however unevenly they fall. The items that an owner is to
 * get form its queue, member after member, and each round brings it as many as a batch has. An even
 * load takes a round or two; at the worst skew there is one for each member.
 *
 *   rt_rounds_count on every item;  rt_rounds_plan;  rt_rounds_seat on every item, in order
 *   while (rt_rounds_next) { rt_rounds_forth;  serve the `arrived` items;  rt_rounds_back }
 */
#ifndef RT_ROUNDS_H
#define RT_ROUNDS_H

#include "runtime/routed/post.h"

/* Indexes the two ends: the rank that an item is from, and its owner. */
enum { RT_HOME, RT_AWAY };

typedef struct {
  rt_post post;
  int64_t batch;
  int64_t *counts[2];    /* For and from each member. An item whose owner is post.size stays. */
  int64_t *queued[2];    /* Where those start in their queue. */
  int64_t *seats;        /* The next free one for each owner. */
  rt_parcel *parcels[2]; /* Of this round. */
  int64_t served, end;   /* How far the queues have come, and how far any that concerns us goes. */
  int64_t arrived;       /* In this round. */
} rt_rounds;

/* Local. */
RT_API int rt_rounds_open(rt_context *context, int step, rt_rounds *rounds);

RT_API void rt_rounds_count(rt_rounds *rounds, const int64_t *owners, int64_t count);
/* Collective over the group, whose members give the same `batch`. */
RT_API int rt_rounds_plan(rt_rounds *rounds, int64_t batch);
/* Replaces each owner by the item's seat: its place in the arrays at home. */
RT_API void rt_rounds_seat(rt_rounds *rounds, int64_t *owners, int64_t count);
/* False once this rank has no more to do. The next batch may then be counted. */
RT_API bool rt_rounds_next(rt_rounds *rounds);
/* Each moves this round's part of one array. */
RT_API int rt_rounds_forth(const rt_rounds *rounds, int64_t size, char *const arrays[2]);
RT_API int rt_rounds_back(const rt_rounds *rounds, int64_t size, char *const arrays[2]);

#endif
