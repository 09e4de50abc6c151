/* Typical values for sizes that are unknown until run time. */
#ifndef RD_PLAN_NOMINAL_H
#define RD_PLAN_NOMINAL_H

#include "redist/layout.h"
#include "support/arena.h"

/* The layout with a typical value for each unknown size; `layout` itself if it has none. */
const redist_layout *rd_layout_nominal(redist_arena *arena, const redist_layout *layout);

#endif
