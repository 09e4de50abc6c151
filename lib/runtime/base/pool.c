/* Small allocations share blocks; a large one gets its own, on huge pages if there are any. */
#include "runtime/base/pool.h"

#include <stdlib.h>
#include <sys/mman.h>

#include "support/checked.h"

enum { RT_POOL_BLOCK = 8 << 10 };

static int64_t rt_padding(const char *address, int64_t alignment) {
  return (int64_t)(-(uintptr_t)address & (uintptr_t)(alignment - 1));
}

RT_API void rt_prefer_huge_pages(char *start, int64_t bytes) {
  int64_t padding = rt_padding(start, RT_HUGE_PAGE);
  int64_t pages = (bytes - padding) / RT_HUGE_PAGE;
  if (pages <= 0)
    return;
#ifdef MADV_HUGEPAGE
  madvise(start + padding, (size_t)(pages * RT_HUGE_PAGE), MADV_HUGEPAGE);
#endif
}

static char *rt_pool_add_block(rt_pool *pool, int64_t bytes) {
  int64_t total;
  if (!rd_add(bytes, sizeof(void *) + RT_CACHE_LINE, &total))
    return NULL;
  void **block = calloc(1, (size_t)total);
  if (!block)
    return NULL;
  *block = pool->blocks;
  pool->blocks = block;
  pool->bytes += total;
  char *start = (char *)(block + 1);
  start += rt_padding(start, RT_CACHE_LINE);
  rt_prefer_huge_pages(start, bytes);
  return start;
}

RT_API void *rt_pool_allocate(rt_pool *pool, int64_t count, int64_t size) {
  int64_t bytes;
  if (count < 0 || size < 0 || !rd_multiply(count, size, &bytes))
    return NULL;
  if (bytes > RT_POOL_BLOCK / 4)
    return rt_pool_add_block(pool, bytes);
  int64_t padding = rt_padding(pool->spare, bytes < RT_CACHE_LINE ? 16 : RT_CACHE_LINE);
  if (padding + bytes >= pool->spare_bytes) {
    char *block = rt_pool_add_block(pool, RT_POOL_BLOCK);
    if (!block)
      return NULL;
    pool->spare = block;
    pool->spare_bytes = RT_POOL_BLOCK;
    padding = 0;
  }
  char *start = pool->spare + padding;
  pool->spare = start + bytes;
  pool->spare_bytes -= padding + bytes;
  return start;
}

RT_API void rt_pool_release(rt_pool *pool) {
  for (void **block = pool->blocks, **before; block; block = before) {
    before = *block;
    free(block);
  }
  *pool = (rt_pool){0};
}
