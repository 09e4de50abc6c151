redist_library(runtime redist_layout MPI::MPI_C m)
target_compile_definitions(redist_runtime PUBLIC _GNU_SOURCE)
# Generated code that links with libredist-mpi calls the run time by these names.
target_compile_definitions(redist_runtime PRIVATE [[RT_API=__attribute__((visibility("default")))]])
target_compile_options(redist_runtime PRIVATE -fno-semantic-interposition)
