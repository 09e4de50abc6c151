/* The ways to take a draft to the planner's destination. Each offers what it finds. */
#ifndef RD_PLAN_STRATEGY_H
#define RD_PLAN_STRATEGY_H

#include "plan/planner/draft.h"

/* Any change. False if the pending reductions of the two ends do not match. */
bool rd_plan_any(rd_planner *planner, const rd_draft *draft);
/* A change that resolves no pending reduction. */
void rd_plan_move(rd_planner *planner, const rd_draft *draft);

/* The draft with each of its all_to_all and all_gather steps after `start` done in about `stages`
 * smaller ones, which send fewer messages in all. NULL if that cannot be done. If `by_node`, the
 * first stage is within each node, so that what a node has for a rank elsewhere travels together.
 */
const rd_draft *rd_stage(const rd_planner *planner, const rd_draft *start, const rd_draft *draft,
                         int stages, bool by_node);

/* The planner's best draft as a plan, or why it has none. */
redist_status rd_planner_finish(const rd_planner *planner, const redist_element *element,
                                const redist_plan **plan, redist_error *error);

#endif
