redist_library(runner redist_runtime)
target_compile_definitions(redist_runner PRIVATE [[RT_API=__attribute__((visibility("default")))]])
