/* Kernels in strip loops. A loop that is cut runs from 0 over the current strip, so an index into a
 * whole tile adds the strip's start. */
#ifndef RD_EMIT_STRIPS_H
#define RD_EMIT_STRIPS_H

#include "emit/kernel/scope.h"
#include "schedule/form/strips.h"

/* The first index of the current strip, and how many it has. */
const char *rd_strip_start(rd_scope *scope, const rd_strips *strips);
const char *rd_strip_rows(rd_scope *scope, const rd_strips *strips);
/* The op's loops as indices into the tile, or into any whole one if that is NULL. */
rd_index *rd_loops_in(rd_scope *scope, MlirOperation op, int loop_count, const rd_index *loops,
                      const rd_tile *tile);
/* The condition that an earlier strip has added to this part of the tile; NULL if none can have. */
const char *rd_has_accumulated(rd_scope *scope, const rd_tile *tile);
/* If the op adds to one of its operands over several strips, writes its copy for the first. */
void rd_emit_first_values(rd_scope *run, MlirOperation op);

#endif
