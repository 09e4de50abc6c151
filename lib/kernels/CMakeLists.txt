include(RedistLink)
redist_version_names(redist-mpi-shared)

# Moves alone need neither BLAS nor FFTW.
pkg_check_modules(numerics IMPORTED_TARGET openblas fftw3 fftw3f)
if(NOT numerics_FOUND AND REDIST_WITH_MLIR)
  message(FATAL_ERROR "The compiler's kernels need OpenBLAS and FFTW in both precisions.")
elseif(NOT numerics_FOUND)
  return()
endif()

redist_library(kernels redist-mpi-shared PkgConfig::numerics m)
target_compile_definitions(redist_kernels
  PUBLIC _GNU_SOURCE PRIVATE [[RT_API=__attribute__((visibility("default")))]])
target_compile_options(redist_kernels PRIVATE -fno-math-errno -fno-semantic-interposition)

redist_shared_library(redist-kernels-shared redist-kernels kernels)
target_link_libraries(redist-kernels-shared INTERFACE redist-mpi-shared)
redist_version_names(redist-kernels-shared)
redist_link_headers(redist-kernels-shared)
