/* The cells of a halo that lie beyond the ends of the array. */
#include "runtime/program/tile_edges.h"

#include <string.h>

#include "support/checked.h"

RT_API void rt_clear_edges(const rt_tile *tile, int64_t element_size, void *data) {
  for (int d = 0; tile->count > 0 && d < tile->layout->dim_count; d++) {
    const redist_dim *dim = &tile->layout->dims[d];
    int64_t slice = rt_tile_stride(tile, d) * element_size, line = tile->extents[d] * slice;
    int64_t before = rd_max(0, -tile->origins[d]) * slice;
    int64_t after = rd_max(0, tile->origins[d] + tile->extents[d] - dim->extent) * slice;
    if (dim->edge != REDIST_EDGE_ZERO || before + after == 0)
      continue;
    for (int64_t at = 0; at < tile->count * element_size; at += line) {
      memset((char *)data + at, 0, (size_t)before);
      memset((char *)data + at + line - after, 0, (size_t)after);
    }
  }
}
