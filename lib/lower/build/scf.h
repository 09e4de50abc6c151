/* Loops and conditions that carry values. */
#ifndef RD_LOWER_SCF_H
#define RD_LOWER_SCF_H

#include "ir/build.h"

/* An op whose body is being built. With a null op, `body` is just where it would have been. */
typedef struct {
  MlirOperation op;
  rd_builder body;
  MlirValue index;   /* Of a loop. */
  rd_values carried; /* Likewise. */
} rd_scf;

/* scf.for, from 0 to `count`. */
rd_scf rd_scf_for(rd_builder *builder, MlirValue count, rd_values first);
/* scf.if, which gives `otherwise` when the condition is false. A null condition is true. */
rd_scf rd_scf_if(rd_builder *builder, MlirValue condition, rd_values otherwise);
/* Ends the body, and gives the op's results. */
rd_values rd_scf_end(rd_scf *scf, rd_values yielded);

/* One loop inside the other, the first outermost. */
typedef struct {
  int count;
  rd_scf *loops;
  rd_builder body;
  rd_values indices, carried;
} rd_loop_nest;

rd_loop_nest rd_scf_nest(rd_builder *builder, rd_values counts, rd_values first);
rd_values rd_scf_end_nest(rd_loop_nest *nest, rd_values yielded);

#endif
