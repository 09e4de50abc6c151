/* The shapes of tiles: this rank's for local code, and any rank's for the caller. */
#ifndef RT_TILE_H
#define RT_TILE_H

#include "runtime/program/generated.h"
#include "runtime/program/runtime.h"

/* One rank's tile of a layout. Outside the mesh, every number is 0. */
typedef struct {
  const redist_layout *layout;
  bool held; /* Whether the rank is in the mesh. */
  int64_t count;
  int64_t blocks[REDIST_MAX_DIMS], extents[REDIST_MAX_DIMS], origins[REDIST_MAX_DIMS];
} rt_tile;

#define RT_SWAP(type, a, b)                                                                        \
  do {                                                                                             \
    type rt_swapped = (a);                                                                         \
    (a) = (b);                                                                                     \
    (b) = rt_swapped;                                                                              \
  } while (0)

/* Fills in this rank's tile for each of the program's layouts. */
RT_API void rt_find_tiles(const rt_context *context, const rt_program *program, rt_tile *tiles);
/* The cells between neighbours along the dimension. */
RT_API int64_t rt_tile_stride(const rt_tile *tile, int dim);
/* Does nothing if the two are one. */
RT_API void rt_copy_tile(const rt_tile *tile, int64_t element_size, const void *from, void *to);
/* The tile as users see it. Returns `description`, whose bytes are -1 if they overflow. */
RT_API redist_tile *rt_describe_tile(const rt_tile *tile, int64_t element_size,
                                     redist_tile *description);
/* As redist_block_global and redist_block_local, for any index. */
RT_API int64_t rt_global_index(const rt_tile *tile, int dim, int64_t local);
RT_API int64_t rt_local_index(const rt_tile *tile, int dim, int64_t global);

/* NULL if the program has none with that index. */
RT_API const rt_array *rt_argument_port(const rt_program *program, int index);
RT_API const rt_array *rt_result_port(const rt_program *program, int index);
/* These two check all that they are given. */
RT_API int rt_port_tile(const rt_context *context, const rt_array *port, int rank,
                        redist_tile *description);
RT_API int64_t rt_port_index(const rt_context *context, const rt_array *port, int rank, int dim,
                             int64_t local);

#endif
