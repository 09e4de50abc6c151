# What lowered IR calls: plan/ is part of libredist-mpi, and kernels/ of libredist-kernels.
function(redist_add_lowered folder library)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.c)
  add_library(redist_lowered_${folder} OBJECT ${sources})
  target_link_libraries(redist_lowered_${folder} PRIVATE redist_runtime)
  target_compile_definitions(redist_lowered_${folder}
    PRIVATE [[RT_API=__attribute__((visibility("default")))]])
  target_sources(${library} PRIVATE $<TARGET_OBJECTS:redist_lowered_${folder}>)
endfunction()

redist_add_lowered(plan redist-mpi-shared)
if(TARGET redist-kernels-shared)
  redist_add_lowered(kernels redist-kernels-shared)
endif()
