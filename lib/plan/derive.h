/* Layouts that are derived from another, for use on the way to a destination. */
#ifndef RD_PLAN_DERIVE_H
#define RD_PLAN_DERIVE_H

#include "plan/factors.h"

/* These three split a layout further, so that a reduction has less to move. Each takes the digits
 * that it uses out of `pool`, and gives `layout` itself if it uses none. */

/* Adds the parts that `goal` has next in each dimension. */
const redist_layout *rd_split_toward(redist_arena *arena, const redist_layout *layout,
                                     const redist_layout *goal, rd_digits *pool);
/* Adds parts wherever they divide the tile, first where `goal` has more blocks. */
const redist_layout *rd_split_evenly(redist_arena *arena, const redist_layout *layout,
                                     const redist_layout *goal, rd_digits *pool);
/* Adds all of them to the longest dimension that is not split yet. */
const redist_layout *rd_split_unevenly(redist_arena *arena, const redist_layout *layout,
                                       rd_digits *pool);

/* The layout on one device of each group that differs along `group`: the one that agrees there with
 * `rank`, or else the first. NULL unless the digits make up whole axes. */
const redist_layout *rd_layout_on_roots(redist_arena *arena, const redist_layout *layout,
                                        const rd_digits *group, int rank);

/* The dimension without its halo or window, and without axes of size 1, which another layout may
 * name elsewhere. */
redist_dim rd_dim_bare(redist_arena *arena, const redist_layout *layout, int d);
/* A copy of the layout whose dimensions, returned in *dims, may be changed. */
redist_layout *rd_layout_edit(redist_arena *arena, const redist_layout *layout, redist_dim **dims);

#endif
