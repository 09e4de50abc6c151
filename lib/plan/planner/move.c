/* The three strategies, for a change that resolves no pending reduction. */
#include <math.h>

#include "plan/derive.h"
#include "plan/model.h"
#include "plan/planner/strategy.h"
#include "plan/search/search.h"

enum { MAX_STAGES = 4 };

/* A sequence moves more than the direct exchange, so it has to promise a clear gain. */
static const double sequence_margin = 1.1;

static const rd_draft *as_collective(const rd_planner *planner, const rd_draft *draft,
                                     const rd_change *change, bool exact) {
  static const redist_step_kind kinds[] = {REDIST_STEP_PERMUTE,    REDIST_STEP_ALL_GATHER,
                                           REDIST_STEP_ALL_TO_ALL, REDIST_STEP_BROADCAST,
                                           REDIST_STEP_SCATTER,    REDIST_STEP_GATHER};
  for (size_t i = 0; i < RD_COUNT(kinds); i++) {
    if (exact && kinds[i] == REDIST_STEP_ALL_TO_ALL && !change->traffic.same_parts)
      continue;
    const rd_draft *longer = rd_draft_add_change(planner, draft, kinds[i], change);
    if (longer)
      return longer;
  }
  return NULL;
}

/* NULL if no sequence of slice, all_to_all, permute and all_gather makes the change. */
static const rd_draft *cheapest_sequence(rd_planner *planner, const rd_draft *draft) {
  rd_sequence sequence;
  planner->obstacle = rd_search(planner->arena, draft->step.layout, planner->to,
                                &planner->search_budget, &sequence);
  if (planner->obstacle)
    return NULL;
  const rd_draft *whole = rd_draft_add_steps(planner, draft, sequence.steps, sequence.count);
  if (!whole || sequence.complete)
    return whole;
  rd_draft *flagged = RD_COPY(planner->arena, rd_draft, whole, 1);
  flagged->search_cut_short = true;
  return flagged;
}

static void move_by_collectives(rd_planner *planner, const rd_draft *draft,
                                const rd_change *change) {
  const rd_draft *sequence = cheapest_sequence(planner, draft);
  const rd_draft *single = as_collective(planner, draft, change, false);
  bool keep =
      sequence && rd_draft_fits(planner, sequence) && (!single || sequence->cost <= single->cost);
  rd_draft_offer(planner, keep ? sequence : single);
}

static const rd_draft *in_one_step(const rd_planner *planner, const rd_draft *draft,
                                   const rd_change *change) {
  const rd_draft *named = as_collective(planner, draft, change, true);
  const rd_draft *plain = rd_draft_add_change(planner, draft, REDIST_STEP_EXCHANGE, change);
  return named && !(plain && plain->seconds < named->seconds) ? named : plain;
}

/* When few senders serve many replicas, they can serve one of each, which then broadcasts. */
static const rd_draft *through_one_replica(const rd_planner *planner, const rd_draft *draft,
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
  return rd_draft_add(planner, in_one_step(planner, draft, &first), REDIST_STEP_BROADCAST,
                      change->to);
}

typedef struct {
  const rd_draft *fastest;
  double to_beat; /* In seconds from the source. */
} race;

static void enter(rd_planner *planner, race *state, const rd_draft *draft) {
  if (draft && draft->seconds < state->to_beat && rd_draft_fits(planner, draft))
    *state = (race){draft, draft->seconds};
}

static void move_fastest(rd_planner *planner, const rd_draft *draft, const rd_change *change) {
  const rd_draft *direct = in_one_step(planner, draft, change), *sequence = NULL;
  if (!direct)
    return;
  double seconds = direct->step.seconds / sequence_margin;
  if (!rd_draft_fits(planner, direct)) /* Stages have fewer peers, and so smaller tables. */
    seconds = INFINITY;
  race state = {direct, draft->seconds + seconds};
  if (rd_least_staged_seconds(&planner->options.profile, change, planner->element_bytes) <
      seconds) {
    enter(planner, &state, through_one_replica(planner, draft, change));
    sequence = cheapest_sequence(planner, draft);
  }
  enter(planner, &state, sequence);
  for (int stages = 2; sequence && stages <= MAX_STAGES; stages++) {
    enter(planner, &state, rd_stage(planner, draft, sequence, stages, false));
    if (planner->options.profile.ranks_per_node > 1)
      enter(planner, &state, rd_stage(planner, draft, sequence, stages, true));
  }
  rd_draft_offer(planner, state.fastest);
}

void rd_plan_move(rd_planner *planner, const rd_draft *draft) {
  if (draft->step.layout == planner->to && !rd_layout_overlaps(planner->to)) {
    rd_draft_offer(planner, draft);
    return;
  }
  rd_change change = rd_change_of(planner->arena, draft->step.layout, planner->to);
  const rd_draft *sliced = rd_layout_overlaps(planner->to)
                               ? NULL
                               : rd_draft_add_change(planner, draft, REDIST_STEP_SLICE, &change);
  if (sliced)
    rd_draft_offer(planner, sliced);
  else if (planner->options.strategy == RD_STRATEGY_DIRECT)
    rd_draft_offer(planner, rd_draft_add_change(planner, draft, REDIST_STEP_EXCHANGE, &change));
  else if (planner->options.strategy == RD_STRATEGY_COLLECTIVES)
    move_by_collectives(planner, draft, &change);
  else
    move_fastest(planner, draft, &change);
}
