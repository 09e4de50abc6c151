/* Where two strided runs meet, in time that follows the logarithm of their lengths. */
#ifndef RD_PLAN_CYCLIC_H
#define RD_PLAN_CYCLIC_H

#include "redist/layout.h"

/* One past the run's last index. */
int64_t rd_run_end(const redist_run *run);
int64_t rd_run_cells_below(const redist_run *run, int64_t index);
/* How many indices are in both. */
int64_t rd_runs_overlap(const redist_run *a, const redist_run *b);

#endif
