/* The MPI call that carries each kind of step between nodes, and its non-blocking form. The run
 * time makes these calls, and the compiler names them in its comments. */
#ifndef RT_CALLS_H
#define RT_CALLS_H

#include "redist/step.h"

#define RT_ALL_GATHER_CALL MPI_Allgather, MPI_Iallgather
#define RT_ALL_TO_ALL_CALL MPI_Alltoallv, MPI_Ialltoallv
#define RT_TYPED_ALL_TO_ALL_CALL MPI_Alltoallw, MPI_Ialltoallw
#define RT_BROADCAST_CALL MPI_Bcast, MPI_Ibcast
#define RT_SCATTER_CALL MPI_Scatterv, MPI_Iscatterv
#define RT_GATHER_CALL MPI_Gatherv, MPI_Igatherv
#define RT_REDUCE_CALL MPI_Reduce, MPI_Ireduce
#define RT_ALL_REDUCE_CALL MPI_Allreduce, MPI_Iallreduce
#define RT_REDUCE_SCATTER_CALL MPI_Reduce_scatter, MPI_Ireduce_scatter

/* Makes one of the calls above, which blocks if `request` is NULL. */
#define RT_CALL_MPI(call, request, ...) RT_CALL_EITHER(call, request, __VA_ARGS__)
#define RT_CALL_EITHER(blocking, started, request, ...)                                            \
  ((request) ? started(__VA_ARGS__, request) : blocking(__VA_ARGS__))

#define RT_CALL_NAME(call) RT_FIRST_NAME(call)
#define RT_FIRST_NAME(blocking, started) #blocking

static inline __attribute__((unused)) const char *rt_step_call(redist_step_kind kind) {
  switch (kind) {
  case REDIST_STEP_SLICE:
    return "a local copy";
  case REDIST_STEP_ALL_GATHER:
    return RT_CALL_NAME(RT_ALL_GATHER_CALL);
  case REDIST_STEP_ALL_TO_ALL:
    return RT_CALL_NAME(RT_ALL_TO_ALL_CALL);
  case REDIST_STEP_BROADCAST:
    return RT_CALL_NAME(RT_BROADCAST_CALL);
  case REDIST_STEP_SCATTER:
    return RT_CALL_NAME(RT_SCATTER_CALL);
  case REDIST_STEP_GATHER:
    return RT_CALL_NAME(RT_GATHER_CALL);
  case REDIST_STEP_REDUCE:
    return RT_CALL_NAME(RT_REDUCE_CALL);
  case REDIST_STEP_ALL_REDUCE:
    return RT_CALL_NAME(RT_ALL_REDUCE_CALL);
  case REDIST_STEP_REDUCE_SCATTER:
    return RT_CALL_NAME(RT_REDUCE_SCATTER_CALL);
  default:
    return "MPI_Isend and MPI_Irecv";
  }
}

#endif
