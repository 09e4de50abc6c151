/* What a position in a mesh means to a step: a block of each dimension, a coordinate of the
 * reductions that stay pending, a term of those that the step resolves, and a replica. */
#ifndef RT_PLACEMENT_H
#define RT_PLACEMENT_H

#include "layout/digits.h"
#include "runtime/base/pool.h"

typedef struct {
  const redist_layout *layout;
  rd_digits *blocks; /* All these digits are joined. */
  rd_digits kept, term, replica;
  redist_reduction reduction; /* Of the terms. */
  int rank_count;             /* Up to the highest in the mesh. */
  int *positions;             /* By rank, if the mesh lists its devices. */
} rt_placement;

/* Fills in both sides, in memory from the pool. RT_ERROR_ARGUMENT if no step leads from the one
 * layout to the other. */
RT_API int rt_place(rt_pool *pool, const redist_layout *from, const redist_layout *to,
                    rt_placement sides[2]);
/* -1 outside the mesh. */
RT_API int64_t rt_position_of(const rt_placement *placement, int rank);
/* A tile's origin is the position of its first replica. */
RT_API int64_t rt_origin_of(const rt_placement *placement, int64_t position);
/* The rank that has another term of the tile at a position. */
RT_API int rt_term_holder(const rt_placement *placement, int64_t position, int64_t term);
/* Which of several replicas serves the taker with that number. Evenly spaced numbers get each
 * replica about as often, whatever the spacing. */
RT_API int64_t rt_turn(int64_t taker, int64_t replicas);
/* Whether ranks that are replicas in the source are replicas in the destination too. */
RT_API bool rt_keeps_replicas(const rt_placement sides[2]);
/* Whether each rank has the same cells on both sides, and no halo. */
RT_API bool rt_same_tiles(const rt_placement sides[2]);
/* Whether each result tile is one source tile, of which there is no replica. */
RT_API bool rt_copies_whole_tiles(const rt_placement sides[2]);

#endif
