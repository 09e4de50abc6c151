redist_shared_library(redist-mpi-shared redist-mpi support layout runtime runner)
target_link_libraries(redist-mpi-shared INTERFACE MPI::MPI_C)
