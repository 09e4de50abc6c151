/* Copies a submatrix, or a trapezoid of it, from one block-cyclic matrix to another. */
#ifndef SL_COPY_H
#define SL_COPY_H

#include "bindings/scalapack/cache.h"

typedef struct {
  MPI_Comm comm;
  int64_t counts[2];     /* The submatrix's rows and columns. */
  sl_matrix matrices[2]; /* By redist_end. */
} sl_copy;

/* Both are collective over the team. A failure may be one rank's alone. */
redist_status sl_copy_whole(const sl_copy *copy, redist_error *error);
/* As in p?trmr2d, a trapezoid is a triangle and all that lies on its long side: an upper one of a
 * tall submatrix has whole rows above its triangle. */
redist_status sl_copy_trapezoid(const sl_copy *copy, bool is_upper, bool has_diagonal,
                                redist_error *error);

#endif
