# What `redist-translate --runtime=link` and lowered IR link with: the run time's names, and their
# headers. Run with -P, this copies those headers.

if(CMAKE_SCRIPT_MODE_FILE)
  # Below redist/link, so that one include path serves and no short name is taken.
  foreach(header IN LISTS HEADERS)
    file(READ ${ROOT}/${header} text)
    string(REGEX REPLACE "#include \"(redist/)?" "#include \"redist/link/" text "${text}")
    string(REGEX REPLACE "^(lib|include/redist)/" "" name ${header})
    file(WRITE ${OUTPUT}/${name} "${text}")
  endforeach()
  return()
endif()

# redist_version_names(library...): the loader refuses a program that was linked with another
# RT_LINK_VERSION.
function(redist_version_names)
  set(header ${PROJECT_SOURCE_DIR}/lib/runtime/base/api.h)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
  file(STRINGS ${header} line REGEX "define RT_LINK_VERSION")
  string(REGEX MATCH "[0-9]+" version ${line})
  set(script ${CMAKE_CURRENT_BINARY_DIR}/link.map)
  file(CONFIGURE OUTPUT ${script} CONTENT "REDIST_LINK_${version} { global: rt_*; };\n")
  foreach(library IN LISTS ARGN)
    target_link_options(${library} PRIVATE LINKER:--version-script=${script})
    set_property(TARGET ${library} APPEND PROPERTY LINK_DEPENDS ${script})
  endforeach()
endfunction()

# redist_link_headers(library): makes and installs include/redist/link with the library.
function(redist_link_headers library)
  set(root ${PROJECT_SOURCE_DIR})
  set(output ${PROJECT_BINARY_DIR}/include/redist/link)
  file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${root}
    ${root}/lib/runtime/*.h ${root}/lib/kernels/*.h ${root}/lib/runner/*.h)
  list(APPEND headers lib/layout/digits.h lib/layout/runs.h lib/layout/shift_group.h
    lib/support/checked.h
    lib/support/tables.h include/redist/element.h include/redist/export.h
    include/redist/layout.h include/redist/step.h)
  list(TRANSFORM headers PREPEND ${root}/ OUTPUT_VARIABLE sources)
  add_custom_command(OUTPUT ${output}/runtime/base/api.h VERBATIM
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${output}
    COMMAND ${CMAKE_COMMAND} -DROOT=${root} "-DHEADERS=${headers}" -DOUTPUT=${output}
      -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    DEPENDS ${sources} ${CMAKE_CURRENT_FUNCTION_LIST_FILE})
  add_custom_target(${library}-headers DEPENDS ${output}/runtime/base/api.h)
  add_dependencies(${library} ${library}-headers)
  target_include_directories(${library} INTERFACE $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>)
  install(DIRECTORY ${output} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/redist)
endfunction()
