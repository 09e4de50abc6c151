/* Keeps MPI from ending the job over a call that the run time can report. The errors of datatype
 * constructors go to the handler of MPI_COMM_WORLD, or since MPI 4 to that of MPI_COMM_SELF, and
 * those of MPI_Comm_dup to the caller's. */
#ifndef RT_MPI_ERRORS_H
#define RT_MPI_ERRORS_H

#include <mpi.h>

#include "runtime/base/api.h"

/* Makes errors on the communicator return. Gives the handler for rt_errors_restore. */
RT_API MPI_Errhandler rt_errors_return(MPI_Comm comm);
RT_API void rt_errors_restore(MPI_Comm comm, MPI_Errhandler handler);

#endif
