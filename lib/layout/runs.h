/* Where two strided runs meet: the one definition, for the planner and for generated programs. */
#ifndef RD_LAYOUT_RUNS_H
#define RD_LAYOUT_RUNS_H

#include "redist/layout.h"
#include "support/checked.h"

/* One past the run's last index. */
RD_PASTED int64_t rd_run_end(const redist_run *run);
/* How many of its indices are below that one. */
RD_PASTED int64_t rd_run_cells_below(const redist_run *run, int64_t index);

/* How many indices are in both, in time that follows the logarithm of their lengths. */
RD_PASTED int64_t rd_runs_overlap(const redist_run *a, const redist_run *b);
/* Visits those indices as runs, which may interleave and are few however long the two are. A run of
 * one stretch must come with its length as its stride. */
typedef void rd_run_visit(void *data, redist_run common);
RD_PASTED void rd_runs_meet(const redist_run *a, const redist_run *b, rd_run_visit *visit,
                            void *data);

#endif
