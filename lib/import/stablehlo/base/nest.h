/* Builds one linalg.generic: say what it reads and writes, enter its body, compute, and leave. */
#ifndef RD_IMPORT_STABLEHLO_NEST_H
#define RD_IMPORT_STABLEHLO_NEST_H

#include "import/stablehlo/base/value.h"
#include "ir/generic.h"

typedef struct {
  rd_hlo *hlo;
  int loop_count;
  bool *reduces; /* NULL if no loop does. */
  RD_VECTOR(rd_access) inputs, outputs;
  rd_hlo_values read, written;
  MlirOperation op;
  rd_builder outside;
} rd_hlo_nest;

rd_hlo_nest rd_hlo_start_nest(rd_hlo *hlo, int loop_count, rd_integers reducing);
/* A loop for each dimension of one new result. */
rd_hlo_nest rd_hlo_parallel_nest(rd_hlo *hlo, rd_integers shape, MlirType element);

/* Dimension d follows loops[d]; a negative entry stands for the subscript 0. */
void rd_hlo_read(rd_hlo_nest *nest, rd_hlo_value value, rd_integers loops);
/* Changes a subscript of the last value read to the sum of strides[i] * loops[i], plus offset. */
void rd_hlo_subscript(rd_hlo_nest *nest, int dim, rd_integers loops, rd_integers strides,
                      int64_t offset);
/* Adds a result that starts as `initial`. */
void rd_hlo_write(rd_hlo_nest *nest, rd_hlo_value initial, rd_integers loops);

/* Gives the cell of each value read, then of each result. Ops are now built in the body. */
rd_hlo_scalar *rd_hlo_enter(rd_hlo_nest *nest);
/* In the body: the cell at these `index` subscripts, which are in bounds. */
rd_hlo_scalar rd_hlo_cell_at(rd_hlo *hlo, rd_hlo_value value, rd_values subscripts);
/* Takes a new cell for each result, and gives the results. */
rd_hlo_value *rd_hlo_leave(rd_hlo_nest *nest, const rd_hlo_scalar *cells);

#endif
