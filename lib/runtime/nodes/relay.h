/* Routes on which one rank of a node, the gateway, sends on what several have for a far rank. The
 * cells make three hops: from the source to a relay, between relays, and from one to the result. */
#ifndef RT_RELAY_H
#define RT_RELAY_H

#include "runtime/route/route.h"

typedef enum { RT_INTO_RELAY, RT_BETWEEN_RELAYS, RT_OUT_OF_RELAY, RT_HOP_COUNT } rt_hop;

typedef struct rt_draft_leg rt_draft_leg;

/* One rank's legs, until the ranks have agreed to take them. It starts with just the routing. */
typedef struct {
  rt_routing *routing;
  int status;
  int64_t places;  /* That this rank's relay has given out. */
  int64_t longest; /* The cells of its longest leg. */
  rt_draft_leg *legs;
  int64_t counts[RT_HOP_COUNT];
} rt_relay_draft;

/* The highest of each fact among the ranks. The first is a status, and is returned. */
RT_API int rt_vote(const rt_routing *routing, int64_t *facts, int count);

/* Adds a leg with cells of `whole`, if this rank is one of its ends. Only that end's place counts.
 * Legs between two ranks must differ in their terms. Gives the link, or NULL. */
RT_API rt_link *rt_add_leg(rt_relay_draft *draft, rt_hop hop, const rt_link *whole, int sender,
                           int receiver, int64_t term, rt_leg leg);
/* Appends a phase for each hop to the task. A place has `place_cells`, and a round moves at most
 * `window` cells of each leg. */
RT_API int rt_take_legs(const rt_relay_draft *draft, int64_t place_cells, int64_t window);

#endif
