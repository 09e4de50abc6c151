redist_add_subdirectories()
