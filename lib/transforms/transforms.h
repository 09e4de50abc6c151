/* What steers the passes from the core form to the per-rank form. */
#ifndef RD_TRANSFORMS_TRANSFORMS_H
#define RD_TRANSFORMS_TRANSFORMS_H

#include "ir/ir.h"
#include "redist/plan.h"

typedef struct {
  const redist_options *planner; /* May be NULL. */
  bool remarks;                  /* Explain each change of layout where it was caused. */
  bool reassociate;              /* Treat all floating-point arithmetic as `fastmath<reassoc>`. */
} rd_transform_options;

#endif
