# BLACS stays undefined, so that the library works with whichever ScaLAPACK the program has.
redist_library(scalapack MPI::MPI_C)
target_compile_definitions(redist_scalapack PRIVATE _POSIX_C_SOURCE=200809L)
redist_shared_library(redist-scalapack-shared redist-scalapack scalapack)
target_link_libraries(redist-scalapack-shared PRIVATE redist-mpi-shared)
# MPI_Finalize calls back into it.
target_link_options(redist-scalapack-shared PRIVATE LINKER:-z,nodelete)
