/* Chooses one sender for each cell of this rank's target. */
#ifndef MV_COVER_H
#define MV_COVER_H

#include "move/route/holders.h"

typedef struct {
  int sender;
  const rt_span *spans; /* One for each dimension. */
} mv_choice;

typedef RD_VECTOR(mv_choice) mv_choices;

/* A stage. The rank itself gives all that it can, in one choice. Fails, with the index, if nobody
 * holds a cell. */
redist_status mv_cover(mv_setup *setup, const mv_side *target, const mv_holders *holders,
                       mv_choices *choices);

#endif
