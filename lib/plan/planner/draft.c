/* Builds drafts, and totals their cost, time and memory. */
#include "plan/planner/draft.h"

#include "layout/compare.h"
#include "plan/model.h"
#include "plan/search/search.h"
#include "support/checked.h"

rd_planner rd_planner_for(redist_arena *arena, const redist_layout *to, int64_t element_bytes,
                          const redist_options *options) {
  return (rd_planner){.arena = arena,
                      .options = rd_options_or_defaults(options),
                      .element_bytes = element_bytes,
                      .to = to,
                      .search_budget = RD_SEARCH_BUDGET};
}

const rd_draft *rd_draft_start(const rd_planner *planner, const redist_layout *from) {
  rd_draft *draft = RD_NEW(planner->arena, rd_draft, 1);
  draft->step.layout = from;
  draft->known = rd_layout_is_static(from);
  draft->workspace = rd_workspace_start();
  rd_workspace_add_arrays(&draft->workspace, 1);
  return draft;
}

/* Intermediate tiles of unknown size are left to the run time. */
static void count_workspace(const rd_planner *planner, rd_draft *draft, const rd_change *change) {
  int64_t *buffer = &draft->buffers[draft->step_count % 2];
  *buffer = rd_max(*buffer, draft->before->step.tile);
  int64_t cells = draft->known ? draft->buffers[0] + draft->buffers[1] : 0;
  draft->workspace.tiles = rd_capped_product(cells, planner->element_bytes);
  rd_workspace_add_arrays(&draft->workspace, 2); /* The step's layout and its buffer. */
  rd_workspace_add_step(&draft->workspace, draft->step.kind, change, planner->element_bytes, false);
}

const rd_draft *rd_draft_add_change(const rd_planner *planner, const rd_draft *draft,
                                    redist_step_kind kind, const rd_change *change) {
  if (!draft || rd_step_objection(planner->arena, kind, change))
    return NULL;
  rd_draft *longer = RD_COPY(planner->arena, rd_draft, draft, 1);
  longer->before = draft;
  longer->step = (redist_step){
      .kind = kind,
      .layout = change->to,
      .cost = rd_step_cost(kind, change),
      .messages = rd_step_messages(kind, change),
      .tile = change->traffic.to_tile,
      .seconds = rd_step_seconds(&planner->options.profile, kind, change, planner->element_bytes),
  };
  longer->lacking = change->traffic.received;
  longer->step_count++;
  longer->cost = rd_capped_sum(draft->cost, longer->step.cost);
  longer->messages += longer->step.messages;
  longer->peak = rd_max(draft->peak, rd_max(change->traffic.from_tile, change->traffic.to_tile));
  longer->seconds += longer->step.seconds;
  rd_times times = rd_step_times(&planner->options.profile, kind, change, planner->element_bytes);
  longer->starting_seconds += times.starting;
  longer->moving_seconds += times.moving;
  longer->known &= change->known;
  count_workspace(planner, longer, change);
  return longer;
}

const rd_draft *rd_draft_add(const rd_planner *planner, const rd_draft *draft,
                             redist_step_kind kind, const redist_layout *layout) {
  if (!draft)
    return NULL;
  rd_change change = rd_change_of(planner->arena, draft->step.layout, layout);
  return rd_draft_add_change(planner, draft, kind, &change);
}

const rd_draft *rd_draft_add_steps(const rd_planner *planner, const rd_draft *draft,
                                   const redist_step *steps, int count) {
  for (int i = 0; i < count; i++)
    draft = rd_draft_add(planner, draft, steps[i].kind, steps[i].layout);
  return draft;
}

bool rd_draft_fits(rd_planner *planner, const rd_draft *draft) {
  int64_t least = rd_workspace_least(draft->workspace);
  if (!planner->leanest || least < rd_workspace_least(planner->leanest->workspace))
    planner->leanest = draft;
  return planner->options.memory_limit < 0 || least <= planner->options.memory_limit;
}

void rd_draft_offer(rd_planner *planner, const rd_draft *draft) {
  const rd_draft *best = planner->best;
  if (draft && rd_draft_fits(planner, draft) &&
      (!best || draft->cost < best->cost ||
       (draft->cost == best->cost && draft->step_count < best->step_count)))
    planner->best = draft;
}

/* Staging grows as far as the limit lets it. */
static int64_t workspace_bytes(const rd_planner *planner, const rd_draft *draft) {
  rd_workspace roomy = draft->workspace;
  if (roomy.staging > 0)
    roomy.staging = rd_max(roomy.staging, REDIST_MAX_STAGING_BYTES);
  int64_t most = rd_workspace_least(roomy), limit = planner->options.memory_limit;
  return limit < 0 ? most : rd_min(most, rd_max(limit, rd_workspace_least(draft->workspace)));
}

/* A pending reduction has to bring in at least one other contribution to each element. */
static int64_t floor_of(redist_arena *arena, const rd_draft *draft, const redist_plan *plan) {
  rd_digits before = rd_digits_of_partials(plan->from, 0, plan->from->partial_count);
  rd_digits after = rd_digits_of_partials(plan->to, 0, plan->to->partial_count);
  if (rd_digits_product(&before) > rd_digits_product(&after))
    return rd_largest_tile(plan->to);
  return draft->step_count <= 1 ? draft->lacking
                                : rd_traffic_between(arena, plan->from, plan->to).received;
}

static void forget_counts(redist_plan *plan, redist_step *steps) {
  for (redist_step *step = steps; step < steps + plan->step_count; step++)
    step->seconds = (double)(step->cost = step->messages = step->tile = -1);
  plan->peak = -1;
  if (plan->step_count > 0)
    plan->seconds = (double)(plan->cost = plan->floor = plan->messages = -1);
  if (plan->step_count > 1)
    plan->workspace_bytes = -1;
}

const redist_plan *rd_draft_plan(const rd_planner *planner, const rd_draft *draft,
                                 const redist_element *element) {
  redist_step *steps = RD_NEW(planner->arena, redist_step, draft->step_count);
  const rd_draft *at = draft;
  for (; at->before; at = at->before)
    steps[at->step_count - 1] = at->step;
  redist_plan *plan = RD_NEW(planner->arena, redist_plan, 1);
  *plan = (redist_plan){
      .step_count = draft->step_count,
      .steps = steps,
      .cost = draft->cost,
      .messages = draft->messages,
      .seconds = draft->seconds,
      .workspace_bytes = workspace_bytes(planner, draft),
      .search_complete = !draft->search_cut_short,
      .from = at->step.layout,
      .to = planner->to,
      .element = element,
  };
  if (draft->known && rd_layout_is_static(plan->to)) {
    plan->peak = rd_max(draft->peak, rd_largest_tile(plan->from));
    plan->floor = floor_of(planner->arena, draft, plan);
  } else {
    forget_counts(plan, steps);
  }
  return plan;
}
