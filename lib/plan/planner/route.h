/* A plan under construction. Every step is checked as it is added, and routes share prefixes. */
#ifndef RD_PLAN_ROUTE_H
#define RD_PLAN_ROUTE_H

#include "plan/options.h"
#include "plan/workspace.h"

typedef struct rd_route {
  const struct rd_route *before; /* NULL at the source, where `step` has only its layout. */
  redist_step step;
  int64_t lacking; /* What the busiest rank needs and does not hold before that step. */
  int step_count;
  int64_t cost, messages, peak;
  double seconds, starting_seconds, moving_seconds; /* The last two are parts of the first. */
  int64_t buffers[2]; /* Intermediate tiles take these two in turn; in elements. */
  rd_workspace workspace;
  bool known; /* No size is left until run time. */
  bool search_cut_short;
} rd_route;

typedef struct {
  redist_arena *arena;
  redist_options options;
  int64_t element_bytes;
  const redist_layout *to;
  const rd_route *best;    /* The cheapest whole route so far that fits the memory limit. */
  const rd_route *leanest; /* The whole route so far with the least workspace. */
  int64_t search_budget;
  const char *obstacle; /* Why the last search found no sequence. */
} rd_planner;

rd_planner rd_planner_for(redist_arena *arena, const redist_layout *to, int64_t element_bytes,
                          const redist_options *options);

const rd_route *rd_route_start(const rd_planner *planner, const redist_layout *from);
/* Both give NULL if `route` is NULL, or if that kind of step cannot make the change. */
const rd_route *rd_route_add(const rd_planner *planner, const rd_route *route,
                             redist_step_kind kind, const redist_layout *layout);
const rd_route *rd_route_add_change(const rd_planner *planner, const rd_route *route,
                                    redist_step_kind kind, const rd_change *change);
const rd_route *rd_route_add_steps(const rd_planner *planner, const rd_route *route,
                                   const redist_step *steps, int count);

/* Whether a whole route is within the memory limit. It may be the leanest either way. */
bool rd_route_fits(rd_planner *planner, const rd_route *route);
/* Keeps a whole route, or NULL, if it fits and costs less than the best so far. */
void rd_route_offer(rd_planner *planner, const rd_route *route);

const redist_plan *rd_route_plan(const rd_planner *planner, const rd_route *route,
                                 const redist_element *element);

#endif
