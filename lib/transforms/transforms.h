/* From the core form to the per-rank form. Both passes report errors at their cause. */
#ifndef RD_TRANSFORMS_TRANSFORMS_H
#define RD_TRANSFORMS_TRANSFORMS_H

#include "ir/ir.h"
#include "redist/plan.h"

typedef struct {
  const redist_options *planner; /* May be NULL. */
  bool remarks;                  /* Explain each change of layout where it was caused. */
  bool reassociate;              /* Treat all floating-point arithmetic as `fastmath<reassoc>`. */
} rd_transform_options;

/* Chooses a layout for every tensor. */
bool rd_propagate(rd_ir *ir, MlirOperation module, const rd_transform_options *options);
/* Turns what rd_propagate gives into one rank's program. */
bool rd_partition(rd_ir *ir, MlirOperation module, const rd_transform_options *options);

#endif
