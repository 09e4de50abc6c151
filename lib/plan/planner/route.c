/* Builds routes, and totals their cost, time and memory. */
#include "plan/planner/route.h"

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

const rd_route *rd_route_start(const rd_planner *planner, const redist_layout *from) {
  rd_route *route = RD_NEW(planner->arena, rd_route, 1);
  route->step.layout = from;
  route->known = rd_layout_is_static(from);
  route->workspace = rd_workspace_start();
  rd_workspace_add_arrays(&route->workspace, 1);
  return route;
}

/* Intermediate tiles of unknown size are left to the run time. */
static void count_workspace(const rd_planner *planner, rd_route *route, const rd_change *change) {
  int64_t *buffer = &route->buffers[route->step_count % 2];
  *buffer = rd_max(*buffer, route->before->step.tile);
  int64_t cells = route->known ? route->buffers[0] + route->buffers[1] : 0;
  route->workspace.tiles = rd_capped_product(cells, planner->element_bytes);
  rd_workspace_add_arrays(&route->workspace, 2); /* The step's layout and its buffer. */
  rd_workspace_add_step(&route->workspace, route->step.kind, change, planner->element_bytes, false);
}

const rd_route *rd_route_add_change(const rd_planner *planner, const rd_route *route,
                                    redist_step_kind kind, const rd_change *change) {
  if (!route || rd_step_objection(planner->arena, kind, change))
    return NULL;
  rd_route *longer = RD_COPY(planner->arena, rd_route, route, 1);
  longer->before = route;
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
  longer->cost = rd_capped_sum(route->cost, longer->step.cost);
  longer->messages += longer->step.messages;
  longer->peak = rd_max(route->peak, rd_max(change->traffic.from_tile, change->traffic.to_tile));
  longer->seconds += longer->step.seconds;
  rd_times times = rd_step_times(&planner->options.profile, kind, change, planner->element_bytes);
  longer->starting_seconds += times.starting;
  longer->moving_seconds += times.moving;
  longer->known &= change->known;
  count_workspace(planner, longer, change);
  return longer;
}

const rd_route *rd_route_add(const rd_planner *planner, const rd_route *route,
                             redist_step_kind kind, const redist_layout *layout) {
  if (!route)
    return NULL;
  rd_change change = rd_change_of(planner->arena, route->step.layout, layout);
  return rd_route_add_change(planner, route, kind, &change);
}

const rd_route *rd_route_add_steps(const rd_planner *planner, const rd_route *route,
                                   const redist_step *steps, int count) {
  for (int i = 0; i < count; i++)
    route = rd_route_add(planner, route, steps[i].kind, steps[i].layout);
  return route;
}

bool rd_route_fits(rd_planner *planner, const rd_route *route) {
  int64_t least = rd_workspace_least(route->workspace);
  if (!planner->leanest || least < rd_workspace_least(planner->leanest->workspace))
    planner->leanest = route;
  return planner->options.memory_limit < 0 || least <= planner->options.memory_limit;
}

void rd_route_offer(rd_planner *planner, const rd_route *route) {
  const rd_route *best = planner->best;
  if (route && rd_route_fits(planner, route) &&
      (!best || route->cost < best->cost ||
       (route->cost == best->cost && route->step_count < best->step_count)))
    planner->best = route;
}

/* Staging grows as far as the limit lets it. */
static int64_t workspace_bytes(const rd_planner *planner, const rd_route *route) {
  rd_workspace roomy = route->workspace;
  if (roomy.staging > 0)
    roomy.staging = rd_max(roomy.staging, REDIST_MAX_STAGING_BYTES);
  int64_t most = rd_workspace_least(roomy), limit = planner->options.memory_limit;
  return limit < 0 ? most : rd_min(most, rd_max(limit, rd_workspace_least(route->workspace)));
}

/* A pending reduction has to bring in at least one other contribution to each element. */
static int64_t floor_of(redist_arena *arena, const rd_route *route, const redist_plan *plan) {
  rd_digits before = rd_digits_of_partials(plan->from, 0, plan->from->partial_count);
  rd_digits after = rd_digits_of_partials(plan->to, 0, plan->to->partial_count);
  if (rd_digits_product(&before) > rd_digits_product(&after))
    return rd_largest_tile(plan->to);
  return route->step_count <= 1 ? route->lacking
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

const redist_plan *rd_route_plan(const rd_planner *planner, const rd_route *route,
                                 const redist_element *element) {
  redist_step *steps = RD_NEW(planner->arena, redist_step, route->step_count);
  const rd_route *at = route;
  for (; at->before; at = at->before)
    steps[at->step_count - 1] = at->step;
  redist_plan *plan = RD_NEW(planner->arena, redist_plan, 1);
  *plan = (redist_plan){
      .step_count = route->step_count,
      .steps = steps,
      .cost = route->cost,
      .messages = route->messages,
      .seconds = route->seconds,
      .workspace_bytes = workspace_bytes(planner, route),
      .search_complete = !route->search_cut_short,
      .from = at->step.layout,
      .to = planner->to,
      .element = element,
  };
  if (route->known && rd_layout_is_static(plan->to)) {
    plan->peak = rd_max(route->peak, rd_largest_tile(plan->from));
    plan->floor = floor_of(planner->arena, route, plan);
  } else {
    forget_counts(plan, steps);
  }
  return plan;
}
