/* Moving each rank's tile between its memory and a .npy file of the whole array, by MPI-IO. */
#ifndef RT_NPY_TILE_H
#define RT_NPY_TILE_H

#include "runner/npy_type.h"

typedef struct {
  MPI_Comm comm;
  MPI_File file;
  int64_t data_offset;
  bool fortran_order;
  rt_npy_type type;
} rt_npy_file;

/* A tile that is no layout's, or is not dense. */
typedef struct {
  bool is_empty;
  struct {
    const redist_run *runs;
    int64_t run_count;
    int64_t pitch; /* In bytes. */
  } dims[REDIST_MAX_DIMS];
} rt_npy_cells;

/* These are collective, and give an MPI error code that may differ between ranks. The layout has
 * known sizes, no pending reduction and the file's shape. */

/* Fills halos too. Cells that belong to no index keep their values. If `cells` is not NULL,
 * the layout gives only the shape. */
RT_API int rt_npy_read_tile(const rt_npy_file *file, const redist_layout *layout,
                            const rt_npy_cells *cells, void *tile);
/* Of ranks that own the same cells, the first writes them. Needs C order and an unpacked type. */
RT_API int rt_npy_write_tile(const rt_npy_file *file, const redist_layout *layout,
                             const void *tile);

#endif
