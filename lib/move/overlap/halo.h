/* A target that has a copy of the rank's whole source tile. Its other cells are its halo. */
#ifndef MV_HALO_H
#define MV_HALO_H

#include "move/route/graph.h"

typedef struct {
  mv_graph graph; /* Without that copy. The move's own graph if there is none. */
  /* For each array, the target's address less the source's when the source is that very copy. NULL
   * if there is no copy, or the strides differ. */
  const int64_t *distances;
} mv_halo;

/* Within a stage. The halo borrows from the graph. */
mv_halo mv_halo_of(mv_setup *setup, const mv_side *source, const mv_graph *graph);
/* Within a stage: the same for the mirror of the graph. It borrows nothing. */
mv_halo mv_halo_mirror(mv_setup *setup, const mv_halo *halo);
/* Whether each source is its target's copy, so that the halo's graph reads no cell that it writes.
 */
bool mv_halo_is_in_place(const mv_halo *halo, const void *const *from, void *const *to);

#endif
