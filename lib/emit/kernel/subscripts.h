/* Indices as C expressions. */
#ifndef RD_EMIT_SUBSCRIPTS_H
#define RD_EMIT_SUBSCRIPTS_H

#include "ir/generic.h"

/* `variable + offset`. The first is C that needs no parentheses, or NULL for a constant. */
typedef struct {
  const char *variable;
  int64_t offset;
  bool is_data; /* Whether it comes from a tile's cells. */
  bool is_lane; /* Whether it differs between cells that are made side by side. */
} rd_index;

/* C that needs no parentheses. */
const char *rd_index_text(redist_arena *arena, rd_index index);
/* i0, i1 and so on. */
rd_index *rd_loop_names(redist_arena *arena, int loop_count);
/* The point at which the generic writes that cell of its first output; other loops are at 0. */
rd_index *rd_loops_at(redist_arena *arena, const rd_generic *generic, const rd_index *subscripts);
/* The index of the access's element in each dimension. */
rd_index *rd_subscripts_at(redist_arena *arena, const rd_access *access, int loop_count,
                           const rd_index *loops);

#endif
