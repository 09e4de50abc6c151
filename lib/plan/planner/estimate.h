/* Quick prices, for passes that weigh many layouts. Call these under an arena guard. */
#ifndef RD_PLAN_ESTIMATE_H
#define RD_PLAN_ESTIMATE_H

#include "redist/plan.h"

/* In elements on the busiest rank, as in redist_plan. */
typedef struct {
  bool possible; /* False where redist_plan_change would refuse the two layouts. */
  int64_t cost, messages, peak;
} rd_estimate;

/* About what redist_plan_change would give. Leaves nothing in the arena. Unknown sizes take their
 * nominal values. `options` may be NULL. */
rd_estimate rd_estimate_change(redist_arena *arena, const redist_layout *from,
                               const redist_layout *to, const redist_options *options);

#endif
