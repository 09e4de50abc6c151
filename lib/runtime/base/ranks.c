/* Sorting and searching ranks. */
#include "runtime/base/ranks.h"

#include <stdlib.h>

static int rt_compare_ranks(const void *left, const void *right) {
  return *(const int *)left - *(const int *)right;
}

RT_API int rt_sort_ranks(int *ranks, int count) {
  qsort(ranks, (size_t)count, sizeof *ranks, rt_compare_ranks);
  int distinct = 0;
  for (int i = 0; i < count; i++)
    if (i == 0 || ranks[i] != ranks[i - 1])
      ranks[distinct++] = ranks[i];
  return distinct;
}

RT_API int rt_find_rank(const int *ranks, int count, int rank) {
  const int *found =
      count > 0 ? bsearch(&rank, ranks, (size_t)count, sizeof rank, rt_compare_ranks) : NULL;
  return found ? (int)(found - ranks) : -1;
}
