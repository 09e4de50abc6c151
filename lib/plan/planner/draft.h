/* A plan under construction. Every step is checked as it is added, and drafts share prefixes. */
#ifndef RD_PLAN_DRAFT_H
#define RD_PLAN_DRAFT_H

#include "plan/options.h"
#include "plan/workspace.h"

typedef struct rd_draft {
  const struct rd_draft *before; /* NULL at the source, where `step` has only its layout. */
  redist_step step;
  int64_t lacking; /* What the busiest rank needs and does not hold before that step. */
  int step_count;
  int64_t cost, messages, peak;
  double seconds, starting_seconds, moving_seconds; /* The last two are parts of the first. */
  int64_t buffers[2]; /* Intermediate tiles take these two in turn; in elements. */
  rd_workspace workspace;
  bool known; /* No size is left until run time. */
  bool search_cut_short;
} rd_draft;

typedef struct {
  redist_arena *arena;
  redist_options options;
  int64_t element_bytes;
  const redist_layout *to;
  const rd_draft *best;    /* The cheapest whole draft so far that fits the memory limit. */
  const rd_draft *leanest; /* The whole draft so far with the least workspace. */
  int64_t search_budget;
  const char *obstacle; /* Why the last search found no sequence. */
} rd_planner;

rd_planner rd_planner_for(redist_arena *arena, const redist_layout *to, int64_t element_bytes,
                          const redist_options *options);

const rd_draft *rd_draft_start(const rd_planner *planner, const redist_layout *from);
/* Both give NULL if `draft` is NULL, or if that kind of step cannot make the change. */
const rd_draft *rd_draft_add(const rd_planner *planner, const rd_draft *draft,
                             redist_step_kind kind, const redist_layout *layout);
const rd_draft *rd_draft_add_change(const rd_planner *planner, const rd_draft *draft,
                                    redist_step_kind kind, const rd_change *change);
const rd_draft *rd_draft_add_steps(const rd_planner *planner, const rd_draft *draft,
                                   const redist_step *steps, int count);

/* Whether a whole draft is within the memory limit. It may be the leanest either way. */
bool rd_draft_fits(rd_planner *planner, const rd_draft *draft);
/* Keeps a whole draft, or NULL, if it fits and costs less than the best so far. */
void rd_draft_offer(rd_planner *planner, const rd_draft *draft);

const redist_plan *rd_draft_plan(const rd_planner *planner, const rd_draft *draft,
                                 const redist_element *element);

#endif
