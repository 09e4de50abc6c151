/* Such cells form a slab at each end of a dimension. */
#include "runtime/copy/edges.h"

#include <string.h>

static bool rt_may_pass_edge(const redist_dim *dim) {
  return dim->edge == REDIST_EDGE_ZERO && (dim->halo_low || dim->halo_high || dim->window.stride);
}

RT_API int rt_edges_find(rt_pool *pool, const redist_layout *layout, int rank,
                         const int64_t *pitches, int64_t tile_bytes, rt_edges *edges) {
  for (int d = 0; d < layout->dim_count && tile_bytes > 0; d++) {
    if (!rt_may_pass_edge(&layout->dims[d]))
      continue;
    if (!edges->slabs)
      edges->slabs = RT_NEW(pool, rt_slab, 2 * layout->dim_count);
    if (!edges->slabs)
      return RT_ERROR_NO_MEMORY;
    int64_t block = redist_block_at(layout, d, redist_mesh_position(layout->mesh, rank));
    int64_t cursor = 0, pitch = redist_block_extent(layout, d, block) * pitches[d];
    int64_t begin = 0, end = 0;
    redist_run inside;
    if (redist_block_next_run(layout, d, block, REDIST_HELD, &cursor, &inside)) {
      begin = inside.local * pitches[d];
      end = begin + inside.length * pitches[d];
    }
    if (begin > 0)
      edges->slabs[edges->slab_count++] = (rt_slab){0, begin, tile_bytes / pitch, pitch};
    if (end < pitch)
      edges->slabs[edges->slab_count++] = (rt_slab){end, pitch - end, tile_bytes / pitch, pitch};
  }
  return RT_OK;
}

RT_API void rt_edges_clear(const rt_edges *edges, char *tile) {
  for (int i = 0; i < edges->slab_count; i++) {
    const rt_slab *slab = &edges->slabs[i];
    for (int64_t k = 0; k < slab->count; k++)
      memset(tile + slab->offset + k * slab->pitch, 0, (size_t)slab->length);
  }
}
