/* The cells of a tile that lie beyond a zero edge of the array. */
#ifndef RT_EDGES_H
#define RT_EDGES_H

#include "redist/layout.h"
#include "runtime/base/pool.h"

/* `count` stretches of `length` bytes, `pitch` apart. */
typedef struct {
  int64_t offset, length, count, pitch;
} rt_slab;

typedef struct {
  int slab_count;
  rt_slab *slabs;
} rt_edges;

/* `pitches` has the bytes between adjacent indices of each dimension of the rank's tile. */
RT_API int rt_edges_find(rt_pool *pool, const redist_layout *layout, int rank,
                         const int64_t *pitches, int64_t tile_bytes, rt_edges *edges);
RT_API void rt_edges_clear(const rt_edges *edges, char *tile);

#endif
