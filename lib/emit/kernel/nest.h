/* What the loop nests of maps and of reductions share. */
#ifndef RD_EMIT_NEST_H
#define RD_EMIT_NEST_H

#include "emit/kernel/kernel.h"
#include "schedule/form/loops.h"

/* The cell of an output that one trip of the innermost loop makes. */
typedef struct {
  const rd_tile *tile;
  int output;
  const char *type;          /* Of a value. */
  const char *place;         /* In memory. */
  const char *total, *lanes; /* The names of its accumulators. */
} rd_nest_cell;

typedef struct {
  rd_kernel *kernel;
  rd_module *module;
  rd_code *code;
  const rd_index *loops; /* 0 for one that runs once. */
  rd_loop_order order;
  bool independent; /* The C compiler must be told that trips do not depend on each other. */
  RD_VECTOR(rd_nest_cell) cells; /* For each output. */
  rd_code trip;                  /* The statements in the innermost loop. */
} rd_nest;

rd_nest rd_start_nest(rd_scope *run, MlirOperation op);
int rd_innermost(const rd_nest *nest);
const char *rd_nest_extent(const rd_nest *nest, int64_t loop);
void rd_open_loops(const rd_nest *nest, const int64_t *loops, int count);
void rd_close_loops(const rd_nest *nest, int count);
void rd_store_cell(const rd_nest *nest, rd_code *code, const rd_nest_cell *cell, const char *value);

/* Each fills in `trip`. The first makes all its cells and then stores them or puts them in their
 * lanes, and the second takes each cell's total to its next value. */
void rd_write_stores(rd_nest *nest);
void rd_write_accumulation(rd_nest *nest);
/* All the loops around the second, with the totals in the outputs. */
void rd_accumulate_in_memory(const rd_nest *nest);

#endif
