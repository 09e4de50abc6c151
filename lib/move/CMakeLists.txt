redist_library(move redist_plan redist_runner)
redist_shared_library(redist-mpi-shared redist-mpi support layout runtime runner move)
target_link_libraries(redist-mpi-shared INTERFACE MPI::MPI_C)
