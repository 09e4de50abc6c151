/* Copying cells of any size through a list of their numbers. */
#ifndef RT_CELLS_H
#define RT_CELLS_H

#include <stdint.h>

#include "runtime/base/api.h"

/* Lists are worked through in pieces of this length, which stay in the first-level cache. */
enum { RT_PIECE = 512 };

/* to[i] = from[list[i]] */
RT_API void rt_pick_cells(void *to, const void *from, const int64_t *list, int64_t count,
                          int64_t size);
/* to[list[i]] = from[i], in order. */
RT_API void rt_put_cells(void *to, const void *from, const int64_t *list, int64_t count,
                         int64_t size);
/* to[list[i]] = numbers[i], as integers of 4 or 8 bytes. A NULL list counts up from 0. */
RT_API void rt_put_numbers(void *to, const int64_t *numbers, const int64_t *list, int64_t count,
                           int64_t size);

#endif
