/* Sets of ranks, as sorted arrays. */
#ifndef RT_RANKS_H
#define RT_RANKS_H

#include "runtime/base/api.h"

/* Sorts and drops repeats; gives the new count. */
RT_API int rt_sort_ranks(int *ranks, int count);
/* The index of a rank, or -1. */
RT_API int rt_find_rank(const int *ranks, int count, int rank);

#endif
