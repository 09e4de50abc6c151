/* What the reducing steps share. Their transfers combine each cell's terms in one fixed order, so
 * ranks that compute the same cell get the same bits. */
#ifndef RT_REDUCTION_H
#define RT_REDUCTION_H

#include "runtime/route/route.h"
#include "runtime/steps/combine.h"
#include "runtime/transport/mpi/collective.h"

/* Makes the task's first transfer combine what it receives. */
RT_API int rt_fold_terms(rt_context *context, rt_task *task);
/* Routes a task in which each rank receives every term of its cells, and folds them. */
RT_API int rt_route_reduction(rt_context *context, rt_task *task);
/* The ranks that hold the terms of this rank's source tile, by term, in the scratch pool; just
 * this rank if it has none. NULL if out of memory. */
RT_API int *rt_list_terms(rt_context *context, const rt_task *task, int *count);
/* Proposes the group of those ranks. */
RT_API int rt_group_of_terms(rt_context *context, rt_task *task);
/* Gives the proposed group its MPI operation, whose result `copies` members get. It is a misfit
 * if MPI has none, or if another group could round the same cells differently. */
RT_API void rt_propose_mpi_reduction(const rt_task *task, int copies);

#endif
