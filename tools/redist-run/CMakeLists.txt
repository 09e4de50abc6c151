if(REDIST_WITH_MLIR)
  pkg_check_modules(jansson REQUIRED IMPORTED_TARGET jansson)
  pkg_check_modules(libzip REQUIRED IMPORTED_TARGET libzip)
  redist_tool(redist-run redist_support PkgConfig::jansson PkgConfig::libzip)
  file(RELATIVE_PATH libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  target_compile_definitions(redist-run PRIVATE RD_LIBRARIES_FROM_TOOLS="${libraries}"
    RD_LLVM_TOOLS="${LLVM_TOOLS_BINARY_DIR}" RD_LLVM_LIBRARIES="${LLVM_LIBRARY_DIR}"
    RD_LLVM_TRIPLE="${LLVM_HOST_TRIPLE}")
  include(RedistEmbed)
  redist_embed(redist-run rd_default_passes ${PROJECT_SOURCE_DIR}/docs/examples/to-llvm.txt)
endif()
