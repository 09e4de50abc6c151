/* A stable sort of several tiles along one dimension. */
#ifndef RT_SORT_H
#define RT_SORT_H

#include "runtime/program/tile.h"

typedef struct {
  const void *from;
  void *to;
  int64_t size; /* Of an element. */
} rt_sorted;

/* Whether the elements at offset `a` of the `from` tiles go before those at offset `b`. */
typedef bool rt_before(const rt_sorted *tiles, int64_t a, int64_t b);

/* The scratch space lives in the context. */
RT_API int rt_sort_create(rt_context *context, const rt_tile *shape, int dim, int64_t **scratch);
/* If `needed` is positive, writes only that many cells of each line. */
RT_API void rt_sort(const rt_tile *shape, int dim, int64_t needed, int64_t *scratch,
                    rt_before *before, int count, const rt_sorted *tiles);

#endif
