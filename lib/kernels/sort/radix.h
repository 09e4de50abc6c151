/* A stable sort by keys, in time that grows as the number of cells does. */
#ifndef RT_RADIX_H
#define RT_RADIX_H

#include "kernels/sort/order.h"

RT_API void rt_radix_sort(const rt_sorter *sorter, rt_sets sets, int64_t first, int64_t count);

#endif
