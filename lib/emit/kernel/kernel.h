/* A kernel is a static C function that runs one linalg.generic and the producers fused into it.
 * Whatever its statements use of f_run becomes a parameter. */
#ifndef RD_EMIT_KERNEL_H
#define RD_EMIT_KERNEL_H

#include "emit/kernel/extents.h"
#include "emit/kernel/strips.h"

rd_kernel *rd_kernel_begin(rd_scope *run, MlirOperation op);
/* Defines the kernel with that return type, and gives the call for f_run, without a semicolon.
 * `purpose`, such as "sum", goes into its name. */
const char *rd_kernel_end(rd_kernel *kernel, const char *type, const char *purpose);
/* Ends a kernel that returns nothing, and calls it on the ranks that hold its result. */
void rd_kernel_finish(rd_kernel *kernel, const char *purpose);
/* The pointers through which the kernel reads and writes a tile. */
const char *rd_kernel_input(rd_kernel *kernel, const rd_tile *tile);
const char *rd_kernel_output(rd_kernel *kernel, const rd_tile *tile);

/* Whether two of the kernel's pointers may be equal, so that neither can be `restrict`. */
bool rd_kernel_may_alias(const rd_kernel *kernel);

/* The subscripts into the tile's memory, where the op has that access at a point of its loops. */
rd_index *rd_subscripts_in(rd_scope *scope, MlirOperation op, const rd_generic *generic,
                           const rd_access *access, const rd_tile *tile, const rd_index *loops);
/* The value of a tile's element, loaded or computed by statements that this writes. */
const char *rd_tile_element(rd_scope *scope, const rd_tile *tile, const rd_index *subscripts);
/* Writes the body of the kernel's generic at one point, and gives the values that it yields.
 * `outs` has the value of each output so far; NULL takes them from the operands. */
const char **rd_kernel_body(rd_scope *scope, const rd_index *loops, const char *const *outs);
/* Its two halves, for a body that reads every input: their values, and what it makes of others. */
const char **rd_kernel_terms(rd_scope *scope, const rd_index *loops);
const char **rd_kernel_fold(rd_scope *scope, const rd_index *loops, const char *const *terms,
                            const char *const *outs);

#endif
