/* ScaLAPACK's descriptors, and all that is asked of BLACS. */
#include "bindings/scalapack/matrix.h"

#include <stddef.h>

#include "support/checked.h"

void Cblacs_get(int context, int what, int *value);
void Cblacs_gridinfo(int context, int *rows, int *columns, int *row, int *column);
MPI_Comm Cblacs2sys_handle(int handle);

enum { BLACS_SYSTEM_HANDLE = 10 };

/* The entries of a descriptor. Three are pairs, by rows and columns. */
enum { CONTEXT = 1, EXTENTS = 2, BLOCKS = 4, SOURCES = 6, LEADING = 8 };

static bool find_in_grid(int context, int sizes[2], int place[2]) {
  if (context < 0)
    return false;
  Cblacs_gridinfo(context, &sizes[0], &sizes[1], &place[0], &place[1]);
  return place[0] >= 0 && place[0] < sizes[0] && place[1] >= 0 && place[1] < sizes[1];
}

MPI_Comm sl_communicator(int context) {
  int sizes[2], place[2], handle;
  if (!find_in_grid(context, sizes, place))
    return MPI_COMM_NULL;
  Cblacs_get(context, BLACS_SYSTEM_HANDLE, &handle);
  return Cblacs2sys_handle(handle);
}

const char *sl_matrix_read(const int *descriptor, const int corner[2], const int counts[2],
                           sl_matrix *matrix) {
  int sizes[2], place[2];
  matrix->is_held = find_in_grid(descriptor[CONTEXT], sizes, place);
  if (!matrix->is_held)
    return NULL;
  for (int d = 0; d < 2; d++) {
    int source = descriptor[SOURCES + d];
    if (descriptor[BLOCKS + d] < 1)
      return "a block size is below 1";
    if (source < 0 || source >= sizes[d])
      return "RSRC or CSRC is outside the grid";
    if (corner[d] < 1 || (int64_t)corner[d] - 1 + counts[d] > descriptor[EXTENTS + d])
      return "the submatrix is not within the matrix";
    matrix->axes[d] = (sl_axis){corner[d] - 1, descriptor[BLOCKS + d], sizes[d],
                                rd_modulo(place[d] - source, sizes[d])};
  }
  matrix->leading = descriptor[LEADING];
  bool has_columns = sl_local_index(&matrix->axes[1], counts[1]) > 0;
  if (has_columns && matrix->leading < sl_local_index(&matrix->axes[0], counts[0]))
    return "LLD is less than the rank's rows";
  return NULL;
}

int64_t sl_local_index(const sl_axis *axis, int64_t index) {
  int64_t global = axis->start + index, period = axis->block * axis->ranks;
  int64_t within = global % period - axis->turn * axis->block;
  return global / period * axis->block + rd_min(rd_max(within, 0), axis->block);
}

/* The rank's indices among `count` from `first`, counted from there. Gives the number of runs. */
static int64_t list_runs(const sl_axis *axis, int64_t first, int64_t count, redist_run runs[3]) {
  if (axis->ranks == 1) {
    runs[0] = (redist_run){0, count, count, 1, 0};
    return 1;
  }
  int64_t period = axis->block * axis->ranks, made = 0;
  int64_t at = rd_modulo(axis->turn * axis->block - axis->start - first, period);
  int64_t head = rd_min(at + axis->block - period, count);
  if (head > 0)
    runs[made++] = (redist_run){0, head, head, 1, 0};
  int64_t whole = at + axis->block <= count ? (count - at - axis->block) / period + 1 : 0;
  if (whole > 0)
    runs[made++] = (redist_run){at, axis->block, period, whole, 0};
  at += whole * period;
  if (at < count)
    runs[made++] = (redist_run){at, count - at, count - at, 1, 0};
  return made;
}

sl_part sl_part_of(const sl_matrix *matrix, const sl_rectangle *rectangle) {
  sl_part part = {.leading = matrix->leading};
  for (int d = 0; d < 2 && matrix->is_held; d++)
    part.run_counts[d] =
        list_runs(&matrix->axes[d], rectangle->first[d], rectangle->counts[d], part.runs[d]);
  return part.run_counts[0] > 0 && part.run_counts[1] > 0 ? part : (sl_part){0};
}

char *sl_cell(const sl_matrix *matrix, int64_t row, int64_t column) {
  return matrix->cells + (sl_local_index(&matrix->axes[0], row) +
                          sl_local_index(&matrix->axes[1], column) * matrix->leading) *
                             matrix->element_size;
}
