/* Stable sorting by merges, for any comparator. Whatever that answers, no cell is lost. */
#ifndef RT_MERGE_H
#define RT_MERGE_H

#include "kernels/sort/order.h"

RT_API void rt_merge_sort(const rt_sorter *sorter, rt_sets sets, int64_t first, int64_t count);
/* Run r is sorted, and lies from bounds[r] to bounds[r + 1]. The order has at most one key. */
RT_API void rt_merge_runs(const rt_sorter *sorter, rt_sets sets, const int64_t *bounds,
                          int64_t run_count);

#endif
