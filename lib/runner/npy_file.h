/* Arrays in .npy files. Every function is collective over the communicator and gives the same
 * answer on all ranks; after a failure, `why` is not empty on at least one. */
#ifndef RT_NPY_FILE_H
#define RT_NPY_FILE_H

#include "runner/npy_tile.h"

/* An array as its file holds it: each pending reduction's terms lie along a leading dimension.
 * `layout` points to `dims`, so this is never copied. */
typedef struct {
  MPI_Comm comm;
  redist_layout layout;
  redist_dim dims[RT_NPY_MAX_DIMS];
  const redist_element *element;
  const rt_npy_cells *cells; /* What to read, if not the layout's tile. */
} rt_file_array;

/* Local. Sizes that the layout leaves open stay negative. */
RT_API void rt_file_array_init(rt_file_array *array, MPI_Comm comm, const redist_layout *layout,
                               const redist_element *element);

/* Whether `why` is empty on every rank. */
RT_API bool rt_files_agree(MPI_Comm comm, const rt_npy_text *why);

RT_API bool rt_file_read_header(MPI_Comm comm, const char *path, rt_npy_header *header,
                                int64_t *file_bytes, rt_npy_text *why);
/* Checks the file's type, shape and length against the array's. */
RT_API bool rt_file_check(const char *path, const rt_file_array *array, rt_npy_header *header,
                          rt_npy_file *file, rt_npy_text *why);
RT_API bool rt_file_read(const char *path, const rt_file_array *array, void *tile,
                         rt_npy_text *why);
/* Makes a new file, with the permissions of `replaced` if that exists. */
RT_API bool rt_file_write(const char *path, const char *replaced, const rt_file_array *array,
                          const void *tile, rt_npy_text *why);

#endif
