include(RedistEmbed)
redist_library(emit redist_schedule)

# Everything that a generated program may need to have pasted in.
file(GLOB_RECURSE runtime CONFIGURE_DEPENDS ../runtime/*.[ch] ../kernels/*.[ch] ../runner/*.[ch])
foreach(header element export layout step)
  list(APPEND runtime ${PROJECT_SOURCE_DIR}/include/redist/${header}.h)
endforeach()
redist_embed(redist_emit rd_runtime_files ${runtime} ../layout/layout.c ../layout/digits.h
  ../layout/digits.c ../layout/runs.h ../layout/runs.c ../layout/shift_group.h
  ../support/tables.h ../support/checked.h
  ../support/access.h)
