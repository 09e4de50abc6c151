/* Each common size has a loop of its own, in which the copy is one instruction. */
#include "runtime/routed/cells.h"

#include <stdbool.h>
#include <string.h>

#include "runtime/copy/copy_grid.h"

RT_KERNEL void rt_move_listed(char *to, const char *from, const int64_t *list, int64_t count,
                              int64_t size, bool picks) {
  for (int64_t i = 0; i < count; i++)
    memcpy(to + (picks ? i : list[i]) * size, from + (picks ? list[i] : i) * size, (size_t)size);
}

RT_KERNEL void rt_move_by_size(char *to, const char *from, const int64_t *list, int64_t count,
                               int64_t size, bool picks) {
  if (size == 4)
    rt_move_listed(to, from, list, count, 4, picks);
  else if (size == 8)
    rt_move_listed(to, from, list, count, 8, picks);
  else if (size == 2)
    rt_move_listed(to, from, list, count, 2, picks);
  else if (size == 1)
    rt_move_listed(to, from, list, count, 1, picks);
  else if (size == 16)
    rt_move_listed(to, from, list, count, 16, picks);
  else
    rt_move_listed(to, from, list, count, size, picks);
}

RT_API void rt_pick_cells(void *to, const void *from, const int64_t *list, int64_t count,
                          int64_t size) {
  rt_move_by_size(to, from, list, count, size, true);
}

RT_API void rt_put_cells(void *to, const void *from, const int64_t *list, int64_t count,
                         int64_t size) {
  rt_move_by_size(to, from, list, count, size, false);
}

RT_API void rt_put_numbers(void *to, const int64_t *numbers, const int64_t *list, int64_t count,
                           int64_t size) {
  if (size == 4)
    for (int64_t i = 0; i < count; i++)
      ((uint32_t *)to)[list ? list[i] : i] = (uint32_t)numbers[i];
  else
    for (int64_t i = 0; i < count; i++)
      ((int64_t *)to)[list ? list[i] : i] = numbers[i];
}
