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

/* What is kept for one ordered set of processes. */
typedef struct sl_team sl_team;

/* Both are collective, and give all ranks the same status. What they give lasts until they are next
 * called. */
redist_status sl_find_team(MPI_Comm comm, sl_team **team, redist_error *error);
redist_status sl_find_move(sl_team *team, const sl_problem *problem, redist_move **move,
                           redist_error *error);

#endif
