/* Who sends what to whom. Each rank works out its own links, and both ends of one agree. */
#ifndef RT_ROUTE_H
#define RT_ROUTE_H

#include "runtime/engine/task.h"
#include "runtime/route/placement.h"
#include "runtime/route/view.h"

/* Which replica sends to a rank that does not have the cells itself. */
typedef enum {
  RT_SPREAD, /* Each replica sends about as many cells as the others. */
  RT_ALIGNED /* The one at the receiver's own replica coordinate, which keeps groups closed. */
} rt_senders;

/* One rank's work on one task. */
typedef struct rt_routing {
  rt_pool *pool;    /* For what the task keeps. */
  rt_pool *scratch; /* For what lasts only as long as this. */
  int rank;
  const rt_network *network;
  const redist_layout *from, *to;
  const int *nodes; /* For each rank, the first of its node. NULL if routes are to ignore nodes. */
  int64_t relay_limit; /* The most bytes that a detour may take for a relay. */
  const int *order;    /* As in rt_step. */
  const rt_view *view; /* NULL if tiles hold what their layouts say. */
  rt_task *task;

  /* Set by rt_route_place. */
  rt_placement sides[2];
  int64_t bytes; /* Of the result tile. */

  /* Set by rt_route_links. */
  rt_senders senders;
  bool takes_turns; /* Whether a replica is chosen without listing who else takes from it. */
} rt_routing;

/* Sets the placements, and the task's edges. */
RT_API int rt_route_place(rt_routing *routing);
/* Then makes its one transfer. With several terms, each receive has its `previous`. */
RT_API int rt_route_links(rt_routing *routing, rt_senders senders);
/* After that: who sends a rank its cells of the source tile at an origin. -1 if out of memory. */
RT_API int rt_sender_to(const rt_routing *routing, int64_t origin, int rank);
/* Places and routes a step that resolves no reduction. */
RT_API int rt_route_step(rt_routing *routing, rt_senders senders);
/* Gives the task one more phase, with room for so many links each way, and so many local ones.
 * Any but the first works within the result. NULL if out of memory. */
RT_API rt_transfer *rt_add_phase(rt_routing *routing, int64_t most, int64_t most_local);

#endif
