/* Stencils that start on the cells which need no halo. The waits for the steps just before
 * one, which bring its halos, take effect when those cells are done:
 *
 *   %s = update_halo %u {redist.channel}
 *   %h = redist.wait %s
 *   %v = map %h {redist.interior}
 */
#ifndef RD_SCHEDULE_INTERIORS_H
#define RD_SCHEDULE_INTERIORS_H

#include "schedule/form/tiles.h"

/* Trip i of a loop reads, along one dimension of the tile, the cells from stride * i + lowest to
 * stride * i + highest. */
typedef struct {
  int loop; /* Its place in the interior's list. */
  const rd_tile *tile;
  int dim;
  int64_t stride, lowest, highest;
} rd_reach;

typedef struct {
  rd_integers loops; /* That boxes cut. The interior goes in pieces along the first. */
  RD_VECTOR(rd_reach) reaches;
} rd_interior;

/* Whether the op, which may be null, is a step that adds or updates a halo. */
bool rd_brings_halo(rd_ir *ir, MlirOperation op);
/* The results of such steps, or of their waits, that only ops which do no
 * work separate from the op, latest first. */
rd_values rd_halos_before(const rd_schedule *schedule, MlirOperation op);
/* False if the op is no stencil on those tiles. */
bool rd_find_interior(const rd_schedule *schedule, MlirOperation op, rd_values halos,
                      rd_interior *interior);
/* The tiles of the waits that an op with redist.interior puts off; none for any other op. */
rd_values rd_awaited_halos(const rd_schedule *schedule, MlirOperation op);
/* Whether the redist.wait is one of those. */
bool rd_is_put_off(rd_ir *ir, MlirOperation wait);
/* Reports an error if the op may not have redist.interior. */
void rd_check_interior(const rd_schedule *schedule, MlirOperation op);

#endif
