/* Which reductions MPI may do in place of the transfer's own folding. */
#include "runtime/steps/reduction.h"

RT_API int rt_fold_terms(rt_routing *routing) {
  const rt_placement *from = &routing->sides[RT_FROM];
  if (from->term.count == 0)
    return RT_OK;
  if (routing->order)
    return RT_ERROR_ARGUMENT;
  return rt_transfer_fold(routing->pool, routing->task->phases[0], &routing->task->element, 1,
                          from->reduction);
}

RT_API int rt_route_reduction(rt_routing *routing) {
  RT_TRY(rt_route_place(routing));
  RT_TRY(rt_route_links(routing, RT_ALIGNED));
  return rt_fold_terms(routing);
}

RT_API rt_group *rt_group_of_terms(rt_routing *routing, rt_collective *call) {
  int count, *ranks = rt_list_terms(routing, &count);
  return ranks ? rt_group_of_ranks(routing, call, ranks, count) : NULL;
}

/* Only operations that mean the same in MPI, and that implementations get right: Open MPI 4.1
 * saturates narrow sums, and both it and MPICH 4.0 compare some unsigned types as signed. */
static MPI_Op rt_mpi_operation(const redist_element *element, redist_reduction reduction) {
  const redist_element *scalar = element->kind == REDIST_COMPLEX ? element->component : element;
  if (scalar->bits != 8 * scalar->size || (scalar->size != 4 && scalar->size != 8))
    return MPI_OP_NULL;
  if (element->kind == REDIST_COMPLEX)
    return reduction == REDIST_SUM && scalar->kind == REDIST_FLOAT ? MPI_SUM : MPI_OP_NULL;
  bool is_signed = element->kind == REDIST_SIGNED;
  switch (reduction) {
  case REDIST_SUM:
    return MPI_SUM;
  case REDIST_PROD:
    return MPI_PROD;
  case REDIST_MIN:
    return is_signed ? MPI_MIN : MPI_OP_NULL;
  case REDIST_MAX:
    return is_signed ? MPI_MAX : MPI_OP_NULL;
  case REDIST_AND:
    return MPI_BAND;
  case REDIST_OR:
    return is_signed || element->kind == REDIST_UNSIGNED ? MPI_BOR : MPI_OP_NULL;
  case REDIST_XOR:
    return MPI_BXOR;
  default:
    return MPI_OP_NULL;
  }
}

RT_API void rt_propose_mpi_reduction(const rt_routing *routing, rt_group *group, int copies) {
  group->operation = rt_mpi_operation(routing->task->element, routing->sides[RT_FROM].reduction);
  group->misfit |= !routing->task->phases[0]->combiners || group->operation == MPI_OP_NULL ||
                   !rt_may_combine_in_any_order(routing, copies);
  group->carries_local = true;
  group->bounded = true; /* MPI allocates buffers of the size of a call. */
}
