/* Tiles that hold one strip of a larger one, of which the last may be shorter. */
#ifndef RT_STRIP_H
#define RT_STRIP_H

#include "runtime/program/tile.h"

/* Sets the tile's extent along the dimension. */
RT_API void rt_narrow_tile(rt_tile *tile, int dim, int64_t extent);

#endif
