if(REDIST_WITH_MLIR)
  include(RedistEmbed)
  pkg_check_modules(jansson REQUIRED IMPORTED_TARGET jansson)
  redist_tool(redist-bench redist_layout redist-mpi-shared PkgConfig::jansson m ${CMAKE_DL_LIBS})
  redist_embed(redist-bench bench_scripts xla_peer.py)
  target_compile_definitions(redist-bench PRIVATE _GNU_SOURCE
    BENCH_DROP_IN="$<TARGET_SONAME_FILE_NAME:redist-scalapack-shared>")
endif()
