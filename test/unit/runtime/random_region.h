/* Seeded random regions, with the place of every cell worked out the slow way. */
#ifndef RT_TEST_RANDOM_REGION_H
#define RT_TEST_RANDOM_REGION_H

#include <stdbool.h>

#include "runtime/base/pool.h"
#include "runtime/copy/region.h"

typedef struct {
  rt_region region;
  bool transposes;
  int64_t tile_bytes[2];
  int64_t *offsets[2]; /* Of each cell, in row-major order. */
} sample_region;

/* All of it lives in the pool. */
sample_region random_region(rt_pool *pool, int64_t element_size, uint64_t *seed);
char *random_bytes(rt_pool *pool, int64_t count, uint64_t *seed);

#endif
