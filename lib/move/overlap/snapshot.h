/* The answer to any overlap: a move reads a copy of a source that it would write over. */
#ifndef MV_SNAPSHOT_H
#define MV_SNAPSHOT_H

#include "move/route/graph.h"

typedef struct {
  char *room; /* Reserved at once, since a run cannot fail on one rank, but not touched. */
  mv_copies copies;
} mv_snapshot;

/* Within a stage: fills in a zeroed snapshot for each array. Free them in any case. */
void mv_snapshots_prepare(mv_setup *setup, rt_pool *pool, const mv_graph *graph,
                          mv_snapshot *snapshots);
void mv_snapshots_free(mv_snapshot *snapshots, int count);
/* Replaces each source that may overlap a target by a copy with the same strides. */
void mv_snapshots_take(const mv_snapshot *snapshots, const mv_graph *graph, const void **from,
                       void *const *to);

/* Whether a tile lies within the bytes of any target. */
bool mv_meets_targets(const mv_tile *tile, const void *address, const mv_graph *graph,
                      void *const *to);

#endif
