if(NOT TARGET redist_runtime)
  return()
endif()

set(harness trial.c reference.c)
set(runtime ${PROJECT_SOURCE_DIR}/lib/runtime)

redist_test_program(runtime-trials trials_main.c traffic.c ${harness})
target_link_libraries(runtime-trials PRIVATE redist_runtime)

# The file that reads the limit replaces its namesake in the library.
redist_test_program(runtime-trials-checked trials_main.c traffic.c ${harness} ${runtime}/transport/transfer.c)
target_compile_definitions(runtime-trials-checked PRIVATE CHECKED REDIST_MAX_MESSAGE_BYTES=600)
target_link_libraries(runtime-trials-checked PRIVATE redist_runtime)

set(scenarios scenarios_main.c scenarios_cost.c scenarios_failure.c scenarios_lifetime.c
  scenarios_flight.c scenarios_choices.c)
set(wrapped malloc calloc realloc free rt_pool_allocate mmap munmap memfd_create
  MPI_Type_create_hvector sched_getaffinity)
list(TRANSFORM wrapped PREPEND LINKER:--wrap=)
add_library(test_faults INTERFACE)
target_sources(test_faults INTERFACE faults.c)
target_link_options(test_faults INTERFACE ${wrapped})
redist_test_program(runtime-scenarios ${scenarios} traffic.c ${harness})
target_link_libraries(runtime-scenarios PRIVATE redist_runtime test_faults)

# The same programs on MPICH.
pkg_check_modules(mpich IMPORTED_TARGET mpich)
if(NOT mpich_FOUND)
  return()
endif()
get_target_property(sources redist_runtime SOURCES)
add_library(runtime_on_mpich STATIC ${sources})
target_compile_definitions(runtime_on_mpich PUBLIC _GNU_SOURCE)
target_link_libraries(runtime_on_mpich PUBLIC redist_layout PkgConfig::mpich m)
redist_test_program(runtime-trials-mpich trials_main.c traffic.c ${harness})
target_link_libraries(runtime-trials-mpich PRIVATE runtime_on_mpich)
redist_test_program(runtime-scenarios-mpich ${scenarios} traffic.c ${harness})
target_link_libraries(runtime-scenarios-mpich PRIVATE runtime_on_mpich test_faults)

# The linter need see each file only once.
set_target_properties(runtime_on_mpich runtime-trials-mpich runtime-scenarios-mpich
  PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
