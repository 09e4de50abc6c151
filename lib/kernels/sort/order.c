/* Cells move one column at a time. */
#include "kernels/sort/order.h"

#include <string.h>

#include "runtime/routed/cells.h"

RT_API void rt_make_keys(const rt_order *order, void *const *set, int64_t first, int64_t count,
                         int64_t word, uint64_t *keys) {
  rt_key key = order->keys[word];
  key.make((const char *)set[key.column] + first * order->sizes[key.column], NULL, keys, count);
}

RT_API void rt_copy_set(const rt_order *order, void *const *to, int64_t to_first, void *const *from,
                        int64_t from_first, int64_t count) {
  for (int64_t c = 0; count > 0 && to != from && c < order->column_count; c++) {
    int64_t size = order->sizes[c];
    memcpy((char *)to[c] + to_first * size, (const char *)from[c] + from_first * size,
           (size_t)(count * size));
  }
}

RT_API void rt_pick_set(const rt_order *order, void *const *to, int64_t to_first, void *const *from,
                        int64_t from_first, const int64_t *list, int64_t count) {
  for (int64_t c = 0; count > 0 && c < order->column_count; c++) {
    int64_t size = order->sizes[c];
    rt_pick_cells((char *)to[c] + to_first * size, (const char *)from[c] + from_first * size, list,
                  count, size);
  }
}

RT_API void rt_arrange_sets(const rt_order *order, rt_sets sets, int64_t first, const int64_t *list,
                            int64_t count) {
  void *const *arranged = sets.from == sets.to ? sets.spare : sets.to;
  rt_pick_set(order, arranged, first, sets.from, first, list, count);
  rt_copy_set(order, sets.to, first, arranged, first, count);
}
