/* What the reducing steps share. */
#ifndef RT_REDUCTION_H
#define RT_REDUCTION_H

#include "runtime/engine/fold.h"
#include "runtime/steps/group.h"

/* Makes the task's first transfer combine what it receives. */
RT_API int rt_fold_terms(rt_routing *routing);
/* Routes a task in which each rank receives every term of its cells, and folds them. */
RT_API int rt_route_reduction(rt_routing *routing);
/* The ranks that hold the terms of this rank's source tile, by term, in the scratch pool; just
 * this rank if it has none. NULL if out of memory. */
RT_API int *rt_list_terms(rt_routing *routing, int *count);
/* Proposes the group of those ranks. */
RT_API rt_group *rt_group_of_terms(rt_routing *routing, rt_collective *call);
/* Gives the proposed group its MPI operation, whose result `copies` members get. It is a misfit
 * if MPI has none, or if another group could round the same cells differently. */
RT_API void rt_propose_mpi_reduction(const rt_routing *routing, rt_group *group, int copies);

#endif
