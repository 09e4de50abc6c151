/* Writing one tile into another at global offsets. */
#ifndef RT_TILE_INSERT_H
#define RT_TILE_INSERT_H

#include "runtime/program/tile.h"

/* Writes the cells that `source` has and `into` owns. Cells that fall outside are skipped. */
RT_API void rt_insert(const rt_tile *source, const rt_tile *into, const int64_t *offsets,
                      int64_t element_size, const void *from, void *to);

#endif
