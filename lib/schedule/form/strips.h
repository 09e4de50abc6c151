/* Loops over several ops. An scf.execute_region with redist.strip_size runs its ops for one strip
 * of a range after another, and a tile that it does not yield exists only a strip at a time. */
#ifndef RD_SCHEDULE_STRIPS_H
#define RD_SCHEDULE_STRIPS_H

#include "schedule/form/generics.h"
#include "schedule/form/tiles.h"

/* Gives the tiles from rd_read_tiles the layouts of their strips. Reports an error if an op would
 * need cells of another strip. */
bool rd_read_strips(rd_schedule *schedule);

/* The strip loops around an op, and for a kernel the loop of its own that each one cuts. */
rd_stripping rd_stripping_of(const rd_schedule *schedule, MlirOperation op);
rd_strips *rd_strips_of(const rd_schedule *schedule, MlirOperation region);
/* The strip loop that cuts that loop of the kernel, or NULL. */
const rd_strips *rd_strips_along(const rd_schedule *schedule, MlirOperation op, int loop);
/* As rd_typical_trips, for one strip. */
int64_t rd_trips_in_strip(const rd_schedule *schedule, MlirOperation op, const rd_generic *generic,
                          int loop);
/* Whether the tile's memory holds only the current strip of that loop. */
bool rd_is_strip_of(const rd_tile *tile, const rd_strips *strips);
/* Whether each strip adds to the tile. */
bool rd_accumulates(const rd_tile *tile);

#endif
