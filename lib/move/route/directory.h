/* Matches lists of indices without gathering them. */
#ifndef MV_DIRECTORY_H
#define MV_DIRECTORY_H

#include "move/route/holders.h"

/* Collective, and agreed but for its last stage. Finds the meetings of a dimension of lists. */
redist_status mv_directory_meet(mv_setup *setup, const mv_side sides[2], int dim,
                                mv_holders_dim *holders);

#endif
