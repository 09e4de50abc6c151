/* A kernel is a static C function that runs one linalg.generic and the producers fused into it.
 * Whatever its statements use of f_run becomes a parameter. Indices are C expressions that need
 * no parentheses, one for each loop of the generic. */
#ifndef RD_EMIT_KERNEL_H
#define RD_EMIT_KERNEL_H

#include "emit/kernel/scope.h"
#include "ir/generic.h"

typedef struct {
  const char *type, *name, *argument;
  const rd_tile *output; /* If it is one; its buffer is then the argument. */
  rd_buffer *input;      /* If it is a buffer that the kernel reads, */
  const char *offset;    /* and the one offset that it is read at, or NULL if there are several. */
  const char *same_as;   /* The output that is written over that buffer, if one is. */
} rd_parameter;

/* An element that a kernel reads from memory. */
typedef struct {
  const rd_tile *tile;
  const char *const *subscripts;
} rd_load;

struct rd_kernel {
  rd_function *function;
  MlirOperation op;
  rd_generic generic; /* If the op is one. */
  rd_scope scope;     /* Open an inner scope for each C block in which elements are computed. */
  rd_code prologue, body;
  const char *large_linkage; /* If not NULL, in place of RT_LARGE_KERNEL. */
  RD_VECTOR(rd_parameter *) parameters;
  RD_VECTOR(rd_load) loads;
  rd_map names;       /* Of parameters and of the prologue's constants. */
  rd_strings sources; /* Of the ops in it. */
};

rd_kernel *rd_kernel_begin(rd_scope *run, MlirOperation op);
/* Defines the kernel with that return type, and gives the call for f_run, without a semicolon.
 * `purpose`, such as "sum", goes into its name. */
const char *rd_kernel_end(rd_kernel *kernel, const char *type, const char *purpose);
/* Ends a kernel that returns nothing, and calls it on the ranks that hold its result. */
void rd_kernel_finish(rd_kernel *kernel, const char *purpose);
/* Adds a parameter, once, and gives `name`. `type` ends in a space or a star. */
const char *rd_kernel_parameter(rd_kernel *kernel, const char *type, const char *name,
                                const char *argument);
/* The pointer through which the kernel writes a tile, which must have a buffer by its end. */
const char *rd_kernel_output(rd_kernel *kernel, rd_tile *tile);

/* Gives the tile the buffer of an input that dies here and is read only at `offset`, where the
 * tile is written, or else a new one. */
void rd_kernel_store_over_input(rd_kernel *kernel, rd_tile *tile, const char *offset);

/* This rank's trip count of a loop: as a number or REDIST_DYNAMIC, and as C. */
int64_t rd_loop_size(const rd_function *function, const rd_generic *generic, int loop);
const char *rd_loop_extent(rd_scope *scope, const rd_generic *generic, int loop);
const char *rd_tile_extent(rd_scope *scope, const rd_tile *tile, int dim);
/* The distance between neighbouring cells along the dimension: a product, without parentheses. */
const char *rd_tile_stride(rd_scope *scope, const rd_tile *tile, int dim);
/* This rank's "extent" or "origin" along a dimension of a layout. */
const char *rd_tile_number(rd_scope *scope, int layout_index, const char *kind, int dim);
/* `tiles[index]`, the rt_tile of a layout on this rank. */
const char *rd_tile_state(rd_scope *scope, int layout_index);

/* "i0", "i1" and so on. */
const char **rd_loop_names(redist_arena *arena, int loop_count);
/* The point at which the generic writes that cell of its first output; other loops are at 0. */
const char **rd_loops_at(redist_arena *arena, const rd_generic *generic,
                         const char *const *subscripts);
/* The index of the access's element in each dimension, and its offset in the tile. */
const char **rd_subscripts_at(redist_arena *arena, const rd_access *access, int loop_count,
                              const char *const *loops);
const char *rd_tile_offset(rd_scope *scope, const rd_tile *tile, const char *const *subscripts);
/* The value of a tile's element, loaded or computed by statements that this writes. */
const char *rd_tile_element(rd_scope *scope, const rd_tile *tile, const char *const *subscripts);
/* Writes the body of the kernel's generic at one point, and gives the values that it yields.
 * `outs` has the value of each output so far; NULL takes them from the operands. */
const char **rd_kernel_body(rd_scope *scope, const char *const *loops, const char *const *outs);

#endif
