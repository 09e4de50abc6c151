# The package finds the libraries two folders above itself, in the build tree as when installed.
file(MAKE_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/python)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/redist ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/python/redist
  SYMBOLIC)
install(DIRECTORY redist DESTINATION ${CMAKE_INSTALL_LIBDIR}/python PATTERN __pycache__ EXCLUDE)
