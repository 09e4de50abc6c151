/* Merges the steps of a plan. Only the two ends of a run of steps matter, so each run is planned
 * again from them. */
#include "layout/compare.h"
#include "plan/nominal.h"
#include "plan/partials.h"
#include "plan/planner/strategy.h"
#include "support/error.h"

/* Where a step belongs in the normal form; -1 for one that the form does not cover. */
static int phase_of(redist_step_kind kind) {
  switch (kind) {
  case REDIST_STEP_SLICE:
    return 0;
  case REDIST_STEP_ALL_TO_ALL:
  case REDIST_STEP_PERMUTE:
    return 1;
  case REDIST_STEP_ALL_GATHER:
    return 2;
  default:
    return -1;
  }
}

/* Reductions fix the order of arithmetic, only a slice can list pending ones anew, and halos carry
 * values of their own. */
static bool is_barrier(redist_arena *arena, const redist_plan *plan, int index) {
  const redist_step *step = &plan->steps[index];
  const redist_layout *before = index > 0 ? step[-1].layout : plan->from;
  return rd_step_reduces(step->kind) || rd_layout_overlaps(step->layout) ||
         !rd_partials_follow(arena, rd_layout_nominal(arena, before), 0,
                             rd_layout_nominal(arena, step->layout));
}

/* Whether the steps of `draft` after `start` are in normal form. */
static bool is_normal(const rd_draft *start, const rd_draft *draft) {
  for (; draft != start && draft->before != start; draft = draft->before) {
    int before = phase_of(draft->before->step.kind), after = phase_of(draft->step.kind);
    if (before < 0 || after < before || (after == before && after != 1))
      return false;
  }
  return true;
}

static bool has_only_collectives(const rd_draft *start, const rd_draft *draft) {
  while (draft != start && phase_of(draft->step.kind) >= 0)
    draft = draft->before;
  return draft == start;
}

/* NULL unless the strategy has steps in normal form that cost no more than those written. */
static const rd_draft *replan(const rd_planner *outer, rd_strategy strategy, const rd_draft *start,
                              const rd_draft *written) {
  rd_planner planner =
      rd_planner_for(outer->arena, written->step.layout, outer->element_bytes, &outer->options);
  planner.options.strategy = strategy;
  rd_plan_move(&planner, start);
  const rd_draft *found = planner.best ? planner.best : planner.leanest;
  return found && found->cost <= written->cost && is_normal(start, found) ? found : NULL;
}

/* One exchange is in normal form, and no steps cost less. */
static const rd_draft *merge(const rd_planner *planner, const rd_draft *start,
                             const rd_draft *written) {
  if (written == start || (!rd_layout_overlaps(start->step.layout) &&
                           rd_layouts_equivalent(start->step.layout, written->step.layout)))
    return start;
  const rd_draft *merged = NULL;
  if (has_only_collectives(start, written))
    merged = replan(planner, RD_STRATEGY_COLLECTIVES, start, written);
  if (is_normal(start, written)) {
    bool gains =
        merged && (merged->step_count < written->step_count || merged->cost < written->cost);
    return gains && written->before != start ? merged : written;
  }
  if (!merged)
    merged = replan(planner, planner->options.strategy, start, written);
  if (!merged)
    merged = replan(planner, RD_STRATEGY_DIRECT, start, written);
  return merged ? merged : written;
}

static redist_status normalize(redist_arena *arena, const redist_plan *plan,
                               const redist_options *options, const redist_plan **normal,
                               redist_error *error) {
  rd_planner planner = rd_planner_for(arena, plan->to, plan->element->size, options);
  const rd_draft *draft = rd_draft_start(&planner, plan->from);
  for (int first = 0, end = 0; first < plan->step_count; first = ++end) {
    while (end < plan->step_count && !is_barrier(arena, plan, end))
      end++;
    const rd_draft *written = rd_draft_add_steps(&planner, draft, plan->steps + first, end - first);
    draft = written ? merge(&planner, draft, written) : NULL;
    draft = rd_draft_add_steps(&planner, draft, plan->steps + end, end < plan->step_count);
  }
  if (!draft)
    return rd_fail(error, REDIST_INVALID, "a step of the plan cannot give its layout");
  rd_draft_offer(&planner, draft);
  return rd_planner_finish(&planner, plan->element, normal, error);
}

redist_status redist_plan_normalize(redist_arena *arena, const redist_plan *plan,
                                    const redist_options *options, const redist_plan **normal,
                                    redist_error *error) {
  RD_RETURN_GUARDED(arena, error, normalize(arena, plan, options, normal, error));
}
