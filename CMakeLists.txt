cmake_minimum_required(VERSION 3.21)
project(redist VERSION 0.1.0 LANGUAGES C
  DESCRIPTION "A compiler for distributed arrays: sharded MLIR in, C and MPI out")

option(REDIST_WITH_MLIR "Build the compiler; without it, only the planner and the libraries" ON)
option(REDIST_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(REDIST_SANITIZE "Build with AddressSanitizer and UBSan" OFF)
option(REDIST_FUZZ "Build the fuzz targets with libFuzzer; needs Clang" OFF)
option(REDIST_WERROR "Treat warnings as errors" OFF)

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/tools/cmake)
include(RedistBuild)

# A directory may use only those above it.
set(directories lib/support lib/layout lib/plan)
if(REDIST_WITH_MLIR)
  find_package(MPI REQUIRED COMPONENTS C)
else()
  find_package(MPI COMPONENTS C) # The planner alone needs none.
endif()
if(MPI_C_FOUND)
  list(APPEND directories lib/runtime lib/runner lib/move lib/kernels lib/lowered lib/bindings)
endif()
if(REDIST_WITH_MLIR)
  include(RedistMLIR)
  list(APPEND directories lib/shim lib/ir lib/dialect lib/import lib/transforms lib/schedule
    lib/emit lib/lower lib/passes)
endif()
list(APPEND directories tools)
if(REDIST_BUILD_TESTS)
  enable_testing()
  list(APPEND directories test)
endif()
foreach(directory IN LISTS directories)
  if(EXISTS ${PROJECT_SOURCE_DIR}/${directory}/CMakeLists.txt)
    add_subdirectory(${directory})
  endif()
endforeach()
