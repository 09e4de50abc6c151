/* There are never more blocks than a run uses at once: one that is too small gives way to a larger
 * one. So they only grow, and after a few runs nothing is allocated. */
#include "lowered/plan/spare_blocks.h"

#include <malloc.h>
#include <stdbool.h>
#include <stdlib.h>

#include "runtime/base/pool.h"

/* malloc itself keeps smaller ones. */
enum { LARGE_BLOCK = 64 << 10 };

static int64_t size_of(void *block) {
  return (int64_t)malloc_usable_size(block);
}

/* The smallest that fits, or else the largest. */
static bool is_better(int64_t size, int64_t best, int64_t wanted) {
  return best >= wanted ? size >= wanted && size < best : size > best;
}

void *rt_spare_blocks_take(rt_spare_blocks *spare, int64_t bytes) {
  if (bytes < LARGE_BLOCK)
    return malloc((size_t)bytes);
  void **best = &spare->first;
  for (void **link = best; *link; link = (void **)*link)
    if (is_better(size_of(*link), size_of(*best), bytes))
      best = link;
  void *block = *best;
  if (block)
    *best = *(void **)block;
  if (size_of(block) < bytes) {
    free(block);
    block = malloc((size_t)bytes);
    if (!block)
      return NULL;
    rt_prefer_huge_pages(block, bytes);
  }
  spare->lent++;
  return block;
}

void rt_spare_blocks_give(rt_spare_blocks *spare, void *block) {
  if (spare->lent == 0 || size_of(block) < LARGE_BLOCK) {
    free(block);
    return;
  }
  spare->lent--;
  *(void **)block = spare->first;
  spare->first = block;
}

int64_t rt_spare_blocks_bytes(const rt_spare_blocks *spare) {
  int64_t bytes = 0;
  for (void *block = spare->first; block; block = *(void **)block)
    bytes += size_of(block);
  return bytes;
}

void rt_spare_blocks_release(rt_spare_blocks *spare) {
  while (spare->first) {
    void *block = spare->first;
    spare->first = *(void **)block;
    free(block);
  }
}
