/* Of several threads that do this at once, only one that found the caller's handler puts it back.
 */
#include "runtime/transport/mpi/errors.h"

RT_API MPI_Errhandler rt_errors_return(MPI_Comm comm) {
  MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
  MPI_Comm_get_errhandler(comm, &handler);
  if (handler != MPI_ERRORS_RETURN)
    MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
  return handler;
}

RT_API void rt_errors_restore(MPI_Comm comm, MPI_Errhandler handler) {
  if (handler == MPI_ERRHANDLER_NULL)
    return;
  if (handler != MPI_ERRORS_RETURN)
    MPI_Comm_set_errhandler(comm, handler);
  MPI_Errhandler_free(&handler);
}
