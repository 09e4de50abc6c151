/* Moves any range of a region's cells between its two tiles and a packed buffer.
 *
 * Cells are numbered in the packed order. It depends only on the region, so a sender and a
 * receiver agree on it. */
#ifndef RT_COPY_H
#define RT_COPY_H

#include <stdbool.h>

#include "runtime/base/pool.h"
#include "runtime/copy/copy_grid.h"
#include "runtime/copy/region.h"

typedef struct rt_copy rt_copy;

/* Lives in the pool and keeps no pointer into the region. `hints` are RT_COPY_* flags about the
 * RT_TO tile; they do not change the packed order. NULL if out of memory. */
RT_API rt_copy *rt_copy_create(rt_pool *pool, const rt_region *region, unsigned hints);
/* For a region that is one stretch of bytes: moves its start in the tile on one side. */
RT_API void rt_copy_start_at(rt_copy *copy, rt_side side, int64_t byte);
/* Those for a copy that overwrites its part of a tile of that size. */
RT_API unsigned rt_copy_hints(int64_t tile_bytes);

/* Each moves cells [first, first + count). `from` and `to` are whole tiles; `packed` holds just
 * those cells. They allocate nothing, write no byte but those of the cells, and their stores are
 * ordered when they return. */
RT_API void rt_copy_cells(const rt_copy *copy, const void *from, void *to, int64_t first,
                          int64_t count);
RT_API void rt_copy_pack(const rt_copy *copy, const void *from, void *packed, int64_t first,
                         int64_t count);
RT_API void rt_copy_unpack(const rt_copy *copy, const void *packed, void *to, int64_t first,
                           int64_t count);
/* The opposite of unpacking: reads the cells of the RT_TO tile. */
RT_API void rt_copy_repack(const rt_copy *copy, const void *to, void *packed, int64_t first,
                           int64_t count);
/* Packs past the cache, for a reader that shares no cache with this core. */
RT_API void rt_copy_pack_streamed(const rt_copy *copy, const void *from, void *packed,
                                  int64_t first, int64_t count);

/* How many cells from `first` on lie in one side's tile just as they are packed: at least 1, and
 * all that remain if that side is dense. `offset` gets the byte at which they start. */
RT_API int64_t rt_copy_stretch(const rt_copy *copy, rt_side side, int64_t first, int64_t *offset);
/* If the cells are picked one by one from a row of the result: the index of each there, counted
 * from the byte that `offset` gets. Otherwise NULL. */
RT_API const int32_t *rt_copy_picks(const rt_copy *copy, int64_t cells, int64_t *offset);

#endif
