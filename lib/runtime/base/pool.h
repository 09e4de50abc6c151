/* Memory that is freed all at once. A zeroed pool is empty. */
#ifndef RT_POOL_H
#define RT_POOL_H

#include <stdint.h>

#include "runtime/base/api.h"
#include "support/tables.h"

enum { RT_CACHE_LINE = RD_CACHE_LINE, RT_HUGE_PAGE = 2 << 20 };

typedef struct {
  void *blocks; /* Each block starts with a pointer to the one before. */
  char *spare;
  int64_t spare_bytes;
  int64_t bytes; /* Taken from the system. */
} rt_pool;

/* Zeroed, and aligned to a cache line if it fills one. NULL only on failure. */
RT_API void *rt_pool_allocate(rt_pool *pool, int64_t count, int64_t size);
RT_API void rt_pool_release(rt_pool *pool);
/* For any memory that has not been touched yet. */
RT_API void rt_prefer_huge_pages(char *start, int64_t bytes);

#define RT_NEW(pool, type, count) ((type *)rt_pool_allocate(pool, count, sizeof(type)))

#endif
