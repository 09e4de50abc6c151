/* The packed order of a region's cells. */
#ifndef RT_COPY_ORDER_H
#define RT_COPY_ORDER_H

#include <stdbool.h>

#include "runtime/base/pool.h"
#include "runtime/copy/region.h"

/* Cuts a region into ones whose row-major orders, one after another, suit the caches. Their tables
 * of pieces live in the pool; a span of one piece may borrow it. Gives their number, or 0 if out
 * of memory. */
RT_API int rt_region_order(rt_pool *pool, const rt_region *region,
                           rt_region ordered[RD_TRANSPOSE_PARTS], bool *transposes);

#endif
