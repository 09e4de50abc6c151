/* What the reducing steps share. */
#ifndef RT_REDUCTION_H
#define RT_REDUCTION_H

#include "runtime/engine/fold.h"
#include "runtime/route/terms.h"
#include "runtime/steps/group.h"

/* Makes the task's first transfer combine what it receives. */
RT_API int rt_fold_terms(rt_routing *routing);
/* Routes a task in which each rank receives every term of its cells, and folds them. */
RT_API int rt_route_reduction(rt_routing *routing);
/* Proposes the group that rt_list_terms gives. */
RT_API rt_group *rt_group_of_terms(rt_routing *routing, rt_collective *call);
/* Gives the proposed group its MPI operation. It is a misfit if MPI has none, or may not combine in
 * any order. */
RT_API void rt_propose_mpi_reduction(const rt_routing *routing, rt_group *group, int copies);

#endif
