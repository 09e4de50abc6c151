/* A stable sort: a merge sort of each line's offsets, and then one pass over each tile. */
#include "kernels/sort.h"

#include <string.h>

#include "support/checked.h"

RT_API int rt_sort_create(rt_context *context, const rt_tile *shape, int dim, int64_t **scratch) {
  *scratch = rt_allocate(context, shape->extents[dim], 2 * sizeof(int64_t));
  return *scratch ? RT_OK : RT_ERROR_NO_MEMORY;
}

static void rt_merge_offsets(const int64_t *from, int64_t *to, int64_t middle, int64_t end,
                             rt_before *before, const rt_sorted *tiles) {
  int64_t left = 0, right = middle;
  while (left < middle && right < end) {
    bool take_right = before(tiles, from[right], from[left]);
    *to++ = from[take_right ? right : left];
    right += take_right;
    left += !take_right;
  }
  while (left < middle)
    *to++ = from[left++];
  while (right < end)
    *to++ = from[right++];
}

/* Gives the half of the scratch space that ends up sorted. */
static const int64_t *rt_sort_offsets(int64_t *offsets, int64_t length, rt_before *before,
                                      const rt_sorted *tiles) {
  int64_t *spare = offsets + length;
  for (int64_t width = 1; width < length; width *= 2) {
    for (int64_t at = 0; at < length; at += 2 * width)
      rt_merge_offsets(offsets + at, spare + at, rd_min(width, length - at),
                       rd_min(2 * width, length - at), before, tiles);
    RT_SWAP(int64_t *, offsets, spare);
  }
  return offsets;
}

/* Sorts the offsets of a line's first `needed` cells. Whenever there are twice as many candidates,
 * the worse half goes, and the last that stays turns away most of the cells to come. */
static const int64_t *rt_sort_line(int64_t start, int64_t length, int64_t stride, int64_t needed,
                                   int64_t *offsets, rt_before *before, const rt_sorted *tiles) {
  int64_t count = 0;
  bool has_last = false;
  for (int64_t at = start; at < start + length * stride; at += stride) {
    if (has_last && !before(tiles, at, offsets[needed - 1]))
      continue;
    offsets[count++] = at;
    if (count == 2 * needed) {
      memmove(offsets, rt_sort_offsets(offsets, count, before, tiles),
              (size_t)needed * sizeof *offsets);
      count = needed;
      has_last = true;
    }
  }
  return rt_sort_offsets(offsets, count, before, tiles);
}

RT_API void rt_sort(const rt_tile *shape, int dim, int64_t needed, int64_t *scratch,
                    rt_before *before, int count, const rt_sorted *tiles) {
  int64_t length = shape->extents[dim], stride = rt_tile_stride(shape, dim);
  needed = needed > 0 ? rd_min(needed, length) : length;
  for (int64_t line = 0; line * length < shape->count; line++) {
    int64_t start = line / stride * stride * length + line % stride;
    const int64_t *order = rt_sort_line(start, length, stride, needed, scratch, before, tiles);
    for (const rt_sorted *tile = tiles; tile < tiles + count; tile++)
      for (int64_t i = 0; i < needed; i++)
        memcpy((char *)tile->to + (start + i * stride) * tile->size,
               (const char *)tile->from + order[i] * tile->size, (size_t)tile->size);
  }
}
