/* The plans of recent calls. ScaLAPACK's interface has no handle to keep them in, so they are the
 * process's, until MPI_Finalize. Like BLACS, this is for one thread. */
#ifndef SL_CACHE_H
#define SL_CACHE_H

#include "bindings/scalapack/matrix.h"

/* One rank's view of a copy. It names no context, since BLACS reuses their numbers. */
typedef struct {
  int64_t element_size, counts[2];
  sl_part parts[2]; /* By redist_end. */
} sl_problem;

/* Collective, and gives all ranks the same status. The move lasts until the next call. */
redist_status sl_find_move(MPI_Comm comm, const sl_problem *problem, redist_move **move,
                           redist_error *error);

#endif
