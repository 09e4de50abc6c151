/* The cells of a halo that lie beyond the ends of the array. */
#ifndef RT_TILE_EDGES_H
#define RT_TILE_EDGES_H

#include "runtime/program/tile.h"

/* Zeroes those beyond a REDIST_EDGE_ZERO end. */
RT_API void rt_clear_edges(const rt_tile *tile, int64_t element_size, void *data);

#endif
