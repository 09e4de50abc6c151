# Built if there is a Fortran compiler whose MPI has mpi_f08.
include(CheckLanguage)
check_language(Fortran)
if(NOT CMAKE_Fortran_COMPILER OR REDIST_FUZZ)
  return()
endif()
enable_language(Fortran)
find_package(MPI COMPONENTS C Fortran)
find_path(REDIST_FORTRAN_BINDING ISO_Fortran_binding.h
  HINTS ${CMAKE_Fortran_IMPLICIT_INCLUDE_DIRECTORIES} ${CMAKE_C_IMPLICIT_INCLUDE_DIRECTORIES})
if(NOT MPI_Fortran_HAVE_F08_MODULE OR NOT REDIST_FORTRAN_BINDING)
  return()
endif()

set(modules ${PROJECT_BINARY_DIR}/include/redist/fortran)
redist_shared_library(redist-fortran-shared redist-fortran)
target_sources(redist-fortran-shared PRIVATE redist_c.f90 redist_sides.f90 redist.f90)
set_target_properties(redist-fortran-shared PROPERTIES Fortran_MODULE_DIRECTORY ${modules})
# Apart, since MPI's options for Fortran mean nothing to a C compiler.
add_library(redist_fortran_bridge OBJECT bridge.c)
target_link_libraries(redist_fortran_bridge PRIVATE redist-mpi-shared)
# The header lies among the Fortran compiler's own, which must not hide the C compiler's.
target_compile_options(redist_fortran_bridge PRIVATE -idirafter${REDIST_FORTRAN_BINDING})
target_link_libraries(redist-fortran-shared
  PRIVATE redist_fortran_bridge redist-mpi-shared MPI::MPI_Fortran)
target_include_directories(redist-fortran-shared INTERFACE
  $<BUILD_INTERFACE:${modules}> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/redist/fortran>)
install(DIRECTORY ${modules} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/redist)
