/* Tiles that hold one strip of a larger one. */
#include "runtime/program/strip.h"

RT_API void rt_narrow_tile(rt_tile *tile, int dim, int64_t extent) {
  tile->extents[dim] = tile->held ? extent : 0;
  tile->count = 1;
  for (int d = 0; d < tile->layout->dim_count; d++)
    tile->count *= tile->extents[d];
}
