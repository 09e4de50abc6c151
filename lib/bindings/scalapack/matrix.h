/* A block-cyclic submatrix as one rank sees it. Arrays of two are by rows, then columns. */
#ifndef SL_MATRIX_H
#define SL_MATRIX_H

#include "redist/move.h"

typedef struct {
  int64_t start; /* The submatrix's first index in the matrix, from 0. */
  int64_t block, ranks;
  int64_t turn; /* The first block that this rank holds. */
} sl_axis;

typedef struct {
  char *cells; /* The rank's part of the whole matrix. */
  int64_t element_size, leading;
  bool is_held; /* Whether the rank is in the grid. If not, only the element size is set. */
  sl_axis axes[2];
} sl_matrix;

/* Rows and columns of a submatrix. */
typedef struct {
  int64_t first[2], counts[2];
} sl_rectangle;

/* A rank's cells of a rectangle: all that a plan depends on, without padding, for memcmp. */
typedef struct {
  int64_t leading, run_counts[2];
  redist_run runs[2][3]; /* A cut block, whole blocks, and a cut block. */
} sl_part;

/* The communicator of a BLACS context, or MPI_COMM_NULL on a rank outside it. */
MPI_Comm sl_communicator(int context);
/* Reads a descriptor, for a submatrix that starts at `corner`, from 1. Gives what is wrong with the
 * arguments, or NULL. */
const char *sl_matrix_read(const int *descriptor, const int corner[2], const int counts[2],
                           sl_matrix *matrix);
/* How many of the rank's indices come before one of the submatrix's. */
int64_t sl_local_index(const sl_axis *axis, int64_t index);
sl_part sl_part_of(const sl_matrix *matrix, const sl_rectangle *rectangle);
/* Where the rank's cells from a row and a column of the submatrix on begin. */
char *sl_cell(const sl_matrix *matrix, int64_t row, int64_t column);

#endif
