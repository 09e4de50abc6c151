# find_package(redist). The component `compiler` is missing from a build without MLIR, and `mpi`
# from one without MPI.

include(${CMAKE_CURRENT_LIST_DIR}/redistTargets.cmake)

set(redist_planner_FOUND TRUE)
if(TARGET redist::redist-mpi AND CMAKE_C_COMPILER_LOADED)
  find_package(MPI QUIET COMPONENTS C)
  set(redist_mpi_FOUND ${MPI_C_FOUND})
endif()
if(TARGET redist::redist-opt)
  set(redist_compiler_FOUND TRUE)
  include(${CMAKE_CURRENT_LIST_DIR}/RedistAddLibrary.cmake)
endif()

foreach(_redist_component IN LISTS redist_FIND_COMPONENTS)
  if(redist_FIND_REQUIRED_${_redist_component} AND NOT redist_${_redist_component}_FOUND)
    set(redist_FOUND FALSE)
    set(redist_NOT_FOUND_MESSAGE "This redist has no component '${_redist_component}'.")
  endif()
endforeach()
