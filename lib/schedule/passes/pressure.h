/* Estimates of the memory that tiles take, before they have buffers. */
#ifndef RD_SCHEDULE_PRESSURE_H
#define RD_SCHEDULE_PRESSURE_H

#include "schedule/form/tiles.h"

/* Whether the op's result takes no memory of its own: it is fused, a view, or only a shape. */
bool rd_is_transparent(const rd_schedule *schedule, MlirOperation op);
/* A guess at the bytes that are made of the tile in one trip of the strip loops around it. */
double rd_bytes_in_strip(const rd_schedule *schedule, const rd_tile *tile);
/* The same for the workspace that a value takes: none if it is an argument or a constant. */
double rd_bytes_taken(const rd_schedule *schedule, MlirValue value);
/* The tiles with memory of their own that the op reads, also through transparent ones. */
rd_values rd_tiles_behind(const rd_schedule *schedule, MlirOperation op);

#endif
