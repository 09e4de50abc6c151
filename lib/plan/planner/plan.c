/* The planner's entry points. */
#include "layout/compare.h"
#include "layout/print.h"
#include "plan/planner/estimate.h"
#include "plan/planner/strategy.h"
#include "support/checked.h"

static bool can_reduce(const redist_element *element, redist_reduction reduction) {
  bool arithmetic = reduction == REDIST_SUM || reduction == REDIST_PROD;
  switch (element->kind) {
  case REDIST_BOOL:
  case REDIST_SIGNED:
  case REDIST_UNSIGNED:
    return true;
  case REDIST_FLOAT:
  case REDIST_BFLOAT:
    return arithmetic || reduction == REDIST_OR || reduction == REDIST_MIN ||
           reduction == REDIST_MAX || reduction == REDIST_MIN_NUMBER ||
           reduction == REDIST_MAX_NUMBER;
  case REDIST_COMPLEX:
    return arithmetic || reduction == REDIST_OR;
  default:
    return false;
  }
}

static bool bytes_overflow(const redist_layout *layout, const redist_element *element) {
  int64_t elements = 1, bytes;
  for (int d = 0; d < layout->dim_count; d++)
    if (layout->dims[d].extent >= 0)
      elements *= layout->dims[d].extent;
  return !rd_multiply(elements, element->size, &bytes);
}

static redist_status check_element(const redist_layout *from, const redist_element *element,
                                   redist_error *error) {
  if (!element)
    return rd_fail(error, REDIST_INVALID, "the element type is missing");
  if (bytes_overflow(from, element))
    return rd_fail(error, REDIST_LIMIT, "the array's size in bytes overflows 64 bits");
  for (int i = 0; i < from->partial_count; i++)
    if (!can_reduce(element, from->partials[i].reduction))
      return rd_fail(error, REDIST_UNSUPPORTED, "the reduction '%s' is not defined on %s",
                     rd_reduction_name(from->partials[i].reduction), element->name);
  return REDIST_OK;
}

redist_status rd_planner_finish(const rd_planner *planner, const redist_element *element,
                                const redist_plan **plan, redist_error *error) {
  if (planner->best || (planner->leanest && planner->options.exceed_if_needed)) {
    *plan = rd_draft_plan(planner, planner->best ? planner->best : planner->leanest, element);
    return REDIST_OK;
  }
  if (planner->leanest)
    return rd_workspace_refuse(planner->leanest->workspace, planner->options.memory_limit, error);
  if (planner->options.strategy == RD_STRATEGY_COLLECTIVES && planner->obstacle)
    return rd_fail(error, REDIST_UNSUPPORTED,
                   "the collectives strategy cannot express this change: %s; use strategy=auto",
                   planner->obstacle);
  return rd_fail(error, REDIST_INTERNAL, "the planner found no valid plan");
}

static bool plan_from(rd_planner *planner, const redist_layout *from) {
  const rd_draft *start = rd_draft_start(planner, from);
  /* A change never reads a halo, so it has work to do even between equal layouts. */
  if (!rd_layouts_equivalent(from, planner->to) || rd_layout_overlaps(planner->to))
    return rd_plan_any(planner, start);
  rd_draft_offer(planner, start);
  return true;
}

static redist_status plan_change(redist_arena *arena, const redist_layout *from,
                                 const redist_layout *to, const redist_element *element,
                                 const redist_options *options, const redist_plan **plan,
                                 redist_error *error) {
  RD_TRY(rd_check_ends(from, to, error));
  RD_TRY(check_element(from, element, error));
  rd_planner planner = rd_planner_for(arena, to, element->size, options);
  if (!plan_from(&planner, from))
    return rd_fail(error, REDIST_INVALID,
                   "the destination has a pending reduction that the source lacks, or that comes "
                   "before one that is to be resolved");
  return rd_planner_finish(&planner, element, plan, error);
}

redist_status redist_plan_change(redist_arena *arena, const redist_layout *from,
                                 const redist_layout *to, const redist_element *element,
                                 const redist_options *options, const redist_plan **plan,
                                 redist_error *error) {
  RD_RETURN_GUARDED(arena, error, plan_change(arena, from, to, element, options, plan, error));
}

static redist_status add_checked(const rd_planner *planner, const rd_draft **draft,
                                 const redist_step *step, redist_error *error) {
  RD_TRY(rd_check_ends((*draft)->step.layout, step->layout, error));
  rd_change change = rd_change_of(planner->arena, (*draft)->step.layout, step->layout);
  RD_TRY(rd_step_check(planner->arena, step->kind, &change, error));
  *draft = rd_draft_add_change(planner, *draft, step->kind, &change);
  return REDIST_OK;
}

static redist_status from_steps(redist_arena *arena, const redist_layout *from, int step_count,
                                const redist_step *steps, const redist_element *element,
                                const redist_options *options, const redist_plan **plan,
                                redist_error *error) {
  RD_TRY(rd_check_ends(from, from, error));
  RD_TRY(check_element(from, element, error));
  if (step_count < 0 || (step_count > 0 && !steps))
    return rd_fail(error, REDIST_INVALID, "the list of %d steps is missing", step_count);
  const redist_layout *to = step_count > 0 ? steps[step_count - 1].layout : from;
  rd_planner planner = rd_planner_for(arena, to, element->size, options);
  const rd_draft *draft = rd_draft_start(&planner, from);
  for (int i = 0; i < step_count; i++) {
    redist_error fault;
    if (add_checked(&planner, &draft, &steps[i], &fault) != REDIST_OK)
      return rd_fail(error, fault.status, "step %d: %s", i + 1, fault.message);
  }
  rd_draft_offer(&planner, draft);
  return rd_planner_finish(&planner, element, plan, error);
}

redist_status redist_plan_from_steps(redist_arena *arena, const redist_layout *from, int step_count,
                                     const redist_step *steps, const redist_element *element,
                                     const redist_options *options, const redist_plan **plan,
                                     redist_error *error) {
  RD_RETURN_GUARDED(arena, error,
                    from_steps(arena, from, step_count, steps, element, options, plan, error));
}

static bool has_window(const redist_layout *layout) {
  for (int d = 0; d < layout->dim_count; d++)
    if (layout->dims[d].window.stride != 0)
      return true;
  return false;
}

rd_estimate rd_estimate_change(redist_arena *arena, const redist_layout *from,
                               const redist_layout *to, int64_t element_bytes,
                               const redist_options *options) {
  rd_estimate estimate = {0};
  rd_mark mark = rd_arena_mark(arena);
  rd_planner planner = rd_planner_for(arena, to, element_bytes, options);
  planner.options.memory_limit = -1;
  if (rd_same_shape(from, to) && !has_window(from) && plan_from(&planner, from) && planner.best) {
    const rd_draft *best = planner.best;
    estimate = (rd_estimate){true, best->cost, best->starting_seconds, best->moving_seconds};
  }
  rd_arena_release(arena, mark);
  return estimate;
}
