/* A piece of the items is worked through one dimension of the table at a time. */
#include "runtime/routed/places.h"

#include <string.h>

#include "runtime/routed/cells.h"
#include "runtime/routed/room.h"

_Static_assert(sizeof(rt_table_axis) + 2 * RD_CACHE_LINE <= RT_COLUMN_BYTES,
               "the compiler counts on this");

static void rt_find_strides(const rt_indexing *indexing, int dim, rt_table_axis *axis) {
  if (indexing->dimensions[dim] >= 0) {
    axis->strides[indexing->dimensions[dim]] = 1;
    return;
  }
  for (int64_t i = indexing->index_dim_count - 1, stride = 1; i >= 0; i--) {
    axis->strides[indexing->index_dimensions[i]] += stride;
    stride *= indexing->values->extents[indexing->index_dimensions[i]];
  }
}

static void rt_merge_item_loops(const rt_tile *values, int item_dims, rt_places *places) {
  rt_table_axis *axes = places->axes;
  places->loops[0] = 1;
  int last = 0;
  for (int d = 0; d < item_dims; d++) {
    int64_t extent = values->extents[d];
    if (extent == 1)
      continue;
    bool merges = true;
    for (int a = 0; a < places->axis_count && places->loops[last] != 1; a++)
      merges &= axes[a].strides[last] == axes[a].strides[d] * extent;
    if (!merges)
      places->loops[++last] = 1;
    places->loops[last] *= extent;
    for (int a = 0; a < places->axis_count; a++)
      axes[a].strides[last] = axes[a].strides[d];
  }
  places->loop_count = last + 1;
}

static void rt_number_members(const rt_post *post, const redist_layout *table, rt_places *places) {
  for (int member = 0; member < post->size; member++) {
    int64_t position = rt_post_position(post, member), number = 0;
    for (int d = 0; d < places->axis_count; d++)
      if (places->axes[d].operand >= 0)
        number = number * places->axes[d].owners.count + redist_block_at(table, d, position);
    places->members[number] = member;
  }
}

RT_API int rt_places_open(const rt_post *post, const rt_indexing *indexing, rt_places *places) {
  const rt_tile *table = indexing->table, *values = indexing->values;
  int item_dims = values->layout->dim_count - (int)indexing->row_dims;
  *places = (rt_places){.item_count = 1,
                        .row_cells = rt_tile_stride(values, item_dims - 1),
                        .index_size = indexing->index_size,
                        .axis_count = table->layout->dim_count - (int)indexing->row_dims,
                        .nobody = post->size};
  for (int d = 0; d < item_dims; d++)
    places->item_count *= values->extents[d];
  places->axes = rt_allocate(post->context, places->axis_count, sizeof *places->axes);
  places->members = rt_allocate(post->context, post->size, sizeof *places->members);
  if (!places->axes || !places->members)
    return RT_ERROR_NO_MEMORY;
  for (int d = 0, operands = 0; d < places->axis_count; d++) {
    rt_table_axis *axis = &places->axes[d];
    axis->operand = indexing->dimensions[d] < 0 ? operands++ : -1;
    axis->extent = table->extents[d];
    rt_find_strides(indexing, d, axis);
    if (axis->operand >= 0)
      RT_TRY(rt_owners_open(post->context, table->layout, d, &axis->owners));
  }
  rt_merge_item_loops(values, item_dims, places);
  rt_number_members(post, table->layout, places);
  return RT_OK;
}

/* With no tile, the offsets themselves. */
static void rt_read_indices(const void *tile, int64_t size, int64_t offset, int64_t stride,
                            int64_t count, int64_t *read) {
  if (tile && size == 4)
    for (int64_t i = 0; i < count; i++)
      read[i] = ((const int32_t *)tile)[offset + i * stride];
  else if (tile)
    for (int64_t i = 0; i < count; i++)
      read[i] = ((const int64_t *)tile)[offset + i * stride];
  else
    for (int64_t i = 0; i < count; i++)
      read[i] = offset + i * stride;
}

static void rt_read_axis(const rt_places *places, const rt_table_axis *axis, const void *tile,
                         int64_t first, int64_t count, int64_t *read) {
  int last = places->loop_count - 1;
  int64_t at[REDIST_MAX_DIMS], offset = 0;
  for (int l = last; l >= 0; l--) {
    at[l] = first % places->loops[l];
    first /= places->loops[l];
    offset += at[l] * axis->strides[l];
  }
  for (int64_t done = 0, run; done < count; done += run) {
    run = rd_min(count - done, places->loops[last] - at[last]);
    rt_read_indices(tile, places->index_size, offset, axis->strides[last], run, read + done);
    at[last] += run;
    offset += run * axis->strides[last];
    for (int l = last; l > 0 && at[l] == places->loops[l]; l--) {
      offset += axis->strides[l - 1] - at[l] * axis->strides[l];
      at[l] = 0;
      at[l - 1]++;
    }
  }
}

RT_API void rt_places_find(const rt_places *places, void *const *indices, int64_t first,
                           int64_t count, int64_t *owners, int64_t *rows) {
  int64_t read[RT_PIECE];
  memset(owners, 0, (size_t)count * sizeof *owners);
  memset(rows, 0, (size_t)count * sizeof *rows);
  for (const rt_table_axis *axis = places->axes; axis < places->axes + places->axis_count; axis++) {
    rt_read_axis(places, axis, axis->operand < 0 ? NULL : indices[axis->operand], first, count,
                 read);
    if (axis->operand >= 0)
      rt_owners_append(&axis->owners, read, count, owners, rows);
    else
      for (int64_t i = 0; i < count; i++)
        rows[i] = rows[i] < 0 ? -1 : rows[i] * axis->extent + read[i];
  }
  for (int64_t i = 0; i < count; i++)
    owners[i] = rows[i] < 0 ? places->nobody : places->members[owners[i]];
}
