/* What steers the passes from the core form to the per-rank form. */
#ifndef RD_TRANSFORMS_TRANSFORMS_H
#define RD_TRANSFORMS_TRANSFORMS_H

#include "ir/ir.h"
#include "redist/plan.h"

/* Whether sorts, lookups and scatters send cells to where the data says. */
typedef enum { RD_ROUTES_BY_PRICE, RD_ROUTES_ALWAYS, RD_ROUTES_NEVER } rd_routes;

typedef struct {
  const redist_options *planner; /* May be NULL. */
  bool remarks;                  /* Explain each change of layout where it was caused. */
  bool reassociate;              /* Treat all floating-point arithmetic as `fastmath<reassoc>`. */
  rd_routes routes;
} rd_transform_options;

#endif
