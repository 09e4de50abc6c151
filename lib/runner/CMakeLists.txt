redist_library(runner redist_runtime)
