/* Quick prices, for passes that weigh many layouts. Call these under an arena guard. */
#ifndef RD_PLAN_ESTIMATE_H
#define RD_PLAN_ESTIMATE_H

#include "redist/plan.h"

typedef struct {
  bool possible; /* False where redist_plan_change would refuse the two layouts. */
  int64_t cost;  /* As in redist_plan. */
  double starting_seconds, moving_seconds; /* As in rd_times. */
} rd_estimate;

/* About what redist_plan_change would give. Leaves nothing in the arena. Unknown sizes take their
 * nominal values. `options` may be NULL. */
rd_estimate rd_estimate_change(redist_arena *arena, const redist_layout *from,
                               const redist_layout *to, int64_t element_bytes,
                               const redist_options *options);

#endif
