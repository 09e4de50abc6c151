/* Lines that are not the last dimension are transposed into the common slot and back. */
#include "kernels/sort/lines.h"

#include <string.h>

#include "kernels/sort/merge.h"
#include "kernels/sort/radix.h"
#include "runtime/copy/copy_grid.h"

static int rt_read_order(rt_context *context, const rt_routine_settings *settings,
                         rt_order *order) {
  int64_t columns = settings->array_count / 2, key_count = settings->constants[RT_SORT_KEY_COUNT];
  int64_t *sizes = rt_allocate(context, columns + 1, sizeof *sizes);
  rt_key *keys = rt_allocate(context, key_count, sizeof *keys);
  if (!sizes || !keys)
    return RT_ERROR_NO_MEMORY;
  memcpy(sizes, settings->sizes, (size_t)columns * sizeof *sizes);
  sizes[columns] = sizeof(int32_t);
  for (int64_t k = 0; k < key_count; k++)
    keys[k] = (rt_key){settings->constants[RT_SORT_KEY_COLUMNS + k],
                       (rt_cellwise *)settings->functions[k]};
  *order = (rt_order){columns, sizes, key_count, keys,
                      key_count ? NULL : (rt_before *)settings->functions[0]};
  return RT_OK;
}

RT_API int rt_lines_create(rt_context *context, const rt_tile *tiles,
                           const rt_routine_settings *settings, rt_sorted_lines *lines) {
  const rt_tile *tile = &tiles[*settings->layouts];
  rt_order order;
  RT_TRY(rt_read_order(context, settings, &order));
  int dim = (int)settings->constants[RT_SORT_DIM], columns = (int)order.column_count;
  void **pointers = rt_allocate(context, (RT_SETS + 2) * (columns + (int64_t)1), sizeof *pointers);
  if (!pointers)
    return RT_ERROR_NO_MEMORY;
  rt_sort_shape shape = {dim, columns, (int)order.key_count, 0,
                         settings->constants[RT_SORT_NEEDED]};
  for (int c = 0; c < columns; c++)
    shape.cell_bytes += order.sizes[c];
  *lines = (rt_sorted_lines){.context = context,
                             .room = rt_sort_room_for(tile->layout, shape, rt_is_limited(context)),
                             .sorter = {.order = order},
                             .tile = tile,
                             .dim = dim};
  lines->sorter.cached = lines->room.cached;
  lines->needed = shape.needed;
  for (int set = 0; set < RT_SETS + 2; set++)
    *(set < RT_SETS ? &lines->sets[set] : &lines->direct[set - RT_SETS]) =
        pointers + set * (columns + (int64_t)1);
  return rt_reserve_common(context, tile->held ? lines->room.bytes : 0);
}

RT_API void rt_lines_begin(rt_sorted_lines *lines) {
  const rt_order *order = &lines->sorter.order;
  char *common = rt_common_slot(lines->context);
  const rt_tile *tile = lines->tile;
  lines->length = tile->extents[lines->dim];
  lines->needed = lines->room.selects ? lines->needed : lines->length;
  lines->stride = rt_tile_stride(tile, lines->dim);
  lines->count = tile->held;
  for (int d = 0; d < tile->layout->dim_count; d++)
    lines->count *= d == lines->dim ? 1 : tile->extents[d];
  if (lines->count == 0)
    return;
  lines->sorter.work = (uint64_t *)(common + lines->room.work);
  for (int set = 0; set < RT_SETS; set++) {
    rt_set_room room = lines->room.sets[set];
    for (int64_t c = 0; c < order->column_count + (set >= RT_SHOWN_SET); c++)
      lines->sets[set][c] = common + rt_take_room(&room.start, room.cells, order->sizes[c]);
  }
}

/* Between one column of the dense set and its tile. */
static void rt_transpose_lines(const rt_sorted_lines *lines, int64_t column, char *tile,
                               int64_t first, int64_t count, bool loads) {
  int64_t size = lines->sorter.order.sizes[column], line_bytes = lines->length * size;
  int64_t pitch = lines->stride * size;
  for (int64_t done = 0, run; done < count; done += run) {
    int64_t outer = (first + done) / lines->stride, inner = (first + done) % lines->stride;
    char *strided = tile + outer * lines->length * pitch + inner * size;
    char *dense = (char *)lines->sets[RT_DENSE_SET][column] + done * line_bytes;
    run = rd_min(count - done, lines->stride - inner);
    if (loads)
      rt_grid_copy(&(rt_grid){{run, size, line_bytes}, {lines->length, pitch, size}, size}, strided,
                   dense, 0);
    else
      rt_grid_copy(&(rt_grid){{lines->needed, size, pitch}, {run, line_bytes, size}, size}, dense,
                   strided, 0);
  }
}

RT_API rt_sets rt_lines_load(const rt_sorted_lines *lines, void *const *operands,
                             void *const *results, int64_t first, int64_t count) {
  const rt_order *order = &lines->sorter.order;
  void **dense = lines->sets[RT_DENSE_SET], **spare = lines->sets[RT_SPARE_SET];
  for (int64_t c = 0; c < order->column_count && lines->length > 0; c++) {
    int64_t offset = first * lines->length * order->sizes[c];
    lines->direct[0][c] = (char *)operands[c] + offset;
    lines->direct[1][c] = (char *)results[c] + offset;
    if (lines->room.is_strided)
      rt_transpose_lines(lines, c, (char *)operands[c], first, count, true);
  }
  return lines->room.is_strided ? (rt_sets){dense, dense, spare}
                                : (rt_sets){lines->direct[0], lines->direct[1], spare};
}

RT_API void rt_lines_store(const rt_sorted_lines *lines, void *const *results, int64_t first,
                           int64_t count) {
  bool is_due = lines->room.is_strided && lines->length > 0;
  for (int64_t c = 0; is_due && c < lines->sorter.order.column_count; c++)
    rt_transpose_lines(lines, c, results[c], first, count, false);
}

RT_API void rt_sort_sets(const rt_sorter *sorter, rt_sets sets, int64_t first, int64_t count) {
  (sorter->order.key_count > 0 ? rt_radix_sort : rt_merge_sort)(sorter, sets, first, count);
}
