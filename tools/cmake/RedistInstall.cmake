# The shared libraries, what `cmake --install` installs, and the Debian package.

include(CMakePackageConfigHelpers)
set(templates ${CMAKE_CURRENT_LIST_DIR}/package)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/redist)

redist_shared_library(redist-shared redist support layout plan)
file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/redist/*.h)

if(NOT TARGET redist-mpi-shared)
  list(FILTER headers EXCLUDE REGEX "/move\\.h$")
endif()

if(REDIST_WITH_MLIR)
  list(JOIN REDIST_MLIR_LIBRARIES " " mlir_libraries)
  redist_shared_library(redist-mlir-shared redist-mlir passes emit)
  # What links with it also makes arenas, and calls MLIR's C API.
  target_include_directories(redist-mlir-shared SYSTEM INTERFACE ${MLIR_INCLUDE_DIRS})
  target_link_libraries(redist-mlir-shared INTERFACE redist-shared ${REDIST_MLIR_LIBRARIES} stdc++)
  install(FILES ${PROJECT_SOURCE_DIR}/lib/dialect/redist.irdl.mlir
    DESTINATION ${CMAKE_INSTALL_DATADIR}/redist)
  install(FILES ${templates}/RedistAddLibrary.cmake DESTINATION ${package_dir})
else()
  list(FILTER headers EXCLUDE REGEX "/(passes|translate)\\.h$")
endif()

get_property(targets GLOBAL PROPERTY REDIST_TOOLS)
file(RELATIVE_PATH lib_from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(${targets} PROPERTIES
  INSTALL_RPATH "$ORIGIN;$ORIGIN/${lib_from_bin};${LLVM_LIBRARY_DIR}")
install(TARGETS ${targets} EXPORT redist LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
install(FILES ${headers} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/redist)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/ DESTINATION ${CMAKE_INSTALL_DOCDIR})

install(EXPORT redist NAMESPACE redist:: FILE redistTargets.cmake DESTINATION ${package_dir})
write_basic_package_version_file(redistConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
configure_file(${templates}/redistConfig.cmake.in redistConfig.cmake @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/redistConfig.cmake
  ${CMAKE_CURRENT_BINARY_DIR}/redistConfigVersion.cmake DESTINATION ${package_dir})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The redist maintainers")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  if(REDIST_WITH_MLIR)
    # Beyond what the tools link with: what building and running a generated program takes.
    set(CPACK_DEBIAN_PACKAGE_DEPENDS
      "gcc, libc6-dev, libopenmpi-dev, openmpi-bin, libopenblas-dev, libfftw3-dev")
    set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake, libmlir-22-dev, mlir-22-tools")
  endif()
  include(CPack)
endif()
