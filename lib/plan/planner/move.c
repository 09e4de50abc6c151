/* The three strategies, for a change that resolves no pending reduction. */
#include <math.h>

#include "plan/derive.h"
#include "plan/model.h"
#include "plan/planner/strategy.h"
#include "plan/search/search.h"

enum { MAX_STAGES = 4 };

/* A sequence moves more than the direct exchange, so it has to promise a clear gain. */
static const double sequence_margin = 1.1;

static const rd_route *as_collective(const rd_planner *planner, const rd_route *route,
                                     const rd_change *change, bool exact) {
  static const redist_step_kind kinds[] = {REDIST_STEP_PERMUTE,    REDIST_STEP_ALL_GATHER,
                                           REDIST_STEP_ALL_TO_ALL, REDIST_STEP_BROADCAST,
                                           REDIST_STEP_SCATTER,    REDIST_STEP_GATHER};
  for (size_t i = 0; i < RD_COUNT(kinds); i++) {
    if (exact && kinds[i] == REDIST_STEP_ALL_TO_ALL && !change->traffic.same_parts)
      continue;
    const rd_route *longer = rd_route_add_change(planner, route, kinds[i], change);
    if (longer)
      return longer;
  }
  return NULL;
}

/* NULL if no sequence of slice, all_to_all, permute and all_gather makes the change. */
static const rd_route *cheapest_sequence(rd_planner *planner, const rd_route *route) {
  rd_sequence sequence;
  planner->obstacle = rd_search(planner->arena, route->step.layout, planner->to,
                                &planner->search_budget, &sequence);
  if (planner->obstacle)
    return NULL;
  const rd_route *whole = rd_route_add_steps(planner, route, sequence.steps, sequence.count);
  if (!whole || sequence.complete)
    return whole;
  rd_route *flagged = RD_COPY(planner->arena, rd_route, whole, 1);
  flagged->search_cut_short = true;
  return flagged;
}

static void move_by_collectives(rd_planner *planner, const rd_route *route,
                                const rd_change *change) {
  const rd_route *sequence = cheapest_sequence(planner, route);
  const rd_route *single = as_collective(planner, route, change, false);
  bool keep =
      sequence && rd_route_fits(planner, sequence) && (!single || sequence->cost <= single->cost);
  rd_route_offer(planner, keep ? sequence : single);
}

static const rd_route *in_one_step(const rd_planner *planner, const rd_route *route,
                                   const rd_change *change) {
  const rd_route *named = as_collective(planner, route, change, true);
  return named ? named : rd_route_add_change(planner, route, REDIST_STEP_EXCHANGE, change);
}

/* When few senders serve many replicas, they can serve one of each, which then broadcasts. */
static const rd_route *through_one_replica(const rd_planner *planner, const rd_route *route,
                                           const rd_change *change) {
  const rd_traffic *traffic = &change->traffic;
  if (!change->known || rd_layout_overlaps(change->to) || traffic->to_copies == 1 ||
      traffic->sent <= traffic->received)
    return NULL;
  rd_digits replicas = rd_digits_unused(change->to);
  const redist_layout *single = rd_layout_on_roots(planner->arena, change->to, &replicas,
                                                   redist_mesh_rank(change->from->mesh, 0));
  if (!single)
    return NULL;
  rd_change first = rd_change_of(planner->arena, change->from, single);
  return rd_route_add(planner, in_one_step(planner, route, &first), REDIST_STEP_BROADCAST,
                      change->to);
}

typedef struct {
  const rd_route *fastest;
  double to_beat; /* In seconds from the source. */
} race;

static void enter(rd_planner *planner, race *state, const rd_route *route) {
  if (route && route->seconds < state->to_beat && rd_route_fits(planner, route))
    *state = (race){route, route->seconds};
}

static void move_fastest(rd_planner *planner, const rd_route *route, const rd_change *change) {
  const rd_route *direct = in_one_step(planner, route, change), *sequence = NULL;
  if (!direct)
    return;
  double seconds = direct->step.seconds / sequence_margin;
  if (!rd_route_fits(planner, direct)) /* Stages have fewer peers, and so smaller tables. */
    seconds = INFINITY;
  race state = {direct, route->seconds + seconds};
  if (rd_least_staged_seconds(&planner->options.profile, change, planner->element_bytes) <
      seconds) {
    enter(planner, &state, through_one_replica(planner, route, change));
    sequence = cheapest_sequence(planner, route);
  }
  enter(planner, &state, sequence);
  for (int stages = 2; sequence && stages <= MAX_STAGES; stages++)
    enter(planner, &state, rd_stage(planner, route, sequence, stages));
  rd_route_offer(planner, state.fastest);
}

void rd_plan_move(rd_planner *planner, const rd_route *route) {
  if (route->step.layout == planner->to && !rd_layout_overlaps(planner->to)) {
    rd_route_offer(planner, route);
    return;
  }
  rd_change change = rd_change_of(planner->arena, route->step.layout, planner->to);
  const rd_route *sliced = rd_layout_overlaps(planner->to)
                               ? NULL
                               : rd_route_add_change(planner, route, REDIST_STEP_SLICE, &change);
  if (sliced)
    rd_route_offer(planner, sliced);
  else if (planner->options.strategy == RD_STRATEGY_DIRECT)
    rd_route_offer(planner, rd_route_add_change(planner, route, REDIST_STEP_EXCHANGE, &change));
  else if (planner->options.strategy == RD_STRATEGY_COLLECTIVES)
    move_by_collectives(planner, route, &change);
  else
    move_fastest(planner, route, &change);
}
