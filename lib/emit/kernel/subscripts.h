/* Indexing maps as C expressions. */
#ifndef RD_EMIT_SUBSCRIPTS_H
#define RD_EMIT_SUBSCRIPTS_H

#include "ir/generic.h"

/* "i0", "i1" and so on. */
const char **rd_loop_names(redist_arena *arena, int loop_count);
/* The point at which the generic writes that cell of its first output; other loops are at 0. */
const char **rd_loops_at(redist_arena *arena, const rd_generic *generic,
                         const char *const *subscripts);
/* The index of the access's element in each dimension. */
const char **rd_subscripts_at(redist_arena *arena, const rd_access *access, int loop_count,
                              const char *const *loops);

#endif
