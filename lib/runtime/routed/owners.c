/* Most splits have blocks of one length, so a product finds the block, and a search is the
 * exception. */
#include "runtime/routed/owners.h"

#include "support/checked.h"

RT_API int rt_owners_open(rt_context *context, const redist_layout *layout, int dim,
                          rt_owners *owners) {
  int64_t count = redist_block_count(layout, dim);
  *owners = (rt_owners){layout, dim, count, rt_allocate(context, count + 2, sizeof(int64_t))};
  if (!owners->starts)
    return RT_ERROR_NO_MEMORY;
  for (int64_t block = 0; block < count; block++)
    owners->starts[block + 1] = owners->starts[block] + redist_block_extent(layout, dim, block);
  return RT_OK;
}

RT_API int64_t rt_owner_of(const rt_owners *owners, int64_t index) {
  const redist_dim *dim = &owners->layout->dims[owners->dim];
  if (dim->split == REDIST_SPLIT_CYCLIC)
    return (index / dim->cycle + dim->first_block) % owners->count;
  int64_t block = 0;
  for (int64_t left = owners->count; left > 1; left -= left / 2)
    block += owners->starts[block + left / 2] <= index ? left / 2 : 0;
  return block;
}

RT_API void rt_owners_append(const rt_owners *owners, const int64_t *indices, int64_t count,
                             int64_t *blocks, int64_t *places) {
  const int64_t *starts = owners->starts, block_count = owners->count, extent = starts[block_count];
  bool is_contiguous = redist_dim_is_contiguous(&owners->layout->dims[owners->dim]);
  double scale = 1 / (double)rd_max(1, rd_ceil_divide(extent, block_count));
  for (int64_t i = 0; i < count; i++) {
    int64_t index = indices[i];
    if ((uint64_t)index >= (uint64_t)extent || places[i] < 0) {
      places[i] = -1;
      continue;
    }
    int64_t block = (int64_t)((double)index * scale), cell = index - starts[block];
    if (!is_contiguous || cell < 0 || index >= starts[block + 1]) {
      block = rt_owner_of(owners, index);
      cell = is_contiguous ? index - starts[block]
                           : redist_block_local(owners->layout, owners->dim, block, index);
    }
    blocks[i] = blocks[i] * block_count + block;
    places[i] = places[i] * (starts[block + 1] - starts[block]) + cell;
  }
}
