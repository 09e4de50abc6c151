/* Who needs what from whom, when every rank fetches just what it lacks. */
#ifndef RD_PLAN_TRAFFIC_H
#define RD_PLAN_TRAFFIC_H

#include "plan/factors.h"

/* Counts are elements on the busiest rank. Pending reductions are neither moved nor resolved. */
typedef struct {
  int64_t from_tile, to_tile;
  int64_t received;
  int64_t sent; /* If replicas share the work evenly. */
  int64_t messages;
  int64_t stretches; /* About how many a message has in its cyclic and indexed dimensions. */
  int64_t from_copies, to_copies; /* How many ranks hold each tile. */

  bool same_ranks;
  bool refines;      /* Each result lies in one source tile. */
  bool coarsens;     /* Each source tile lies in one result. */
  bool nested;       /* On every rank and in every dimension, one block contains the other. */
  bool keeps_result; /* Every rank that has both tiles already holds its result. */
  bool keeps_source; /* Every rank that has both tiles keeps all that it had. */
  bool same_parts;   /* Both layouts are known to be split by the same parts of the mesh. */

  /* Where a rank's senders are: they take every value of the digits `varying`, and one other
   * value of the digits `shifted`. */
  rd_digits varying, shifted;
} rd_traffic;

/* Needs known sizes and equal shapes. Leaves nothing in the arena. */
rd_traffic rd_traffic_between(redist_arena *arena, const redist_layout *from,
                              const redist_layout *to);

/* Each rank's position in the mesh, or -1, for the ranks below `rank_count`. */
const int32_t *rd_positions(redist_arena *arena, const redist_mesh *mesh, int rank_count);

#endif
