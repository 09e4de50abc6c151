/* Lanes are trips of a kernel's innermost loop that run side by side, which C compilers turn into
 * vectors: they may not reorder floating-point arithmetic, or loops, themselves. */
#ifndef RD_EMIT_LANES_H
#define RD_EMIT_LANES_H

#include "emit/kernel/nest.h"

/* Whether the lanes may not divide the innermost loop. */
bool rd_lanes_leave_a_rest(const rd_nest *nest);
/* An array for each cell. */
void rd_declare_lanes(const rd_nest *nest);
/* A loop over `count` lanes, in which the innermost index starts at `first`. */
void rd_open_lanes(const rd_nest *nest, const char *first, const char *count);

/* For lanes along a loop of the output: all the output's loops, around what `fill` writes to give
 * `count` lanes from "first" their values, and the stores of those. */
void rd_write_cells_in_lanes(const rd_nest *nest,
                             void (*fill)(const rd_nest *nest, const char *count));

#endif
