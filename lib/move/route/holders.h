/* What a rank learns of every rank's source: a summary of fixed size, and from that, dimension by
 * dimension, which cells of its own target each of them has. */
#ifndef MV_HOLDERS_H
#define MV_HOLDERS_H

#include "move/describe/side.h"
#include "move/route/box_tree.h"
#include "runtime/copy/region.h"

/* Ranks whose sources have the same indices along a dimension are one class, which has the number
 * of the lowest of them. */
typedef struct {
  /* The most runs that a source has; or 0 if the indices are lists, which are not in summaries. */
  int64_t run_count;
  mv_interval indices; /* Bounds those of all sources. */
  int64_t offset;      /* Of its words in a summary. */
  int *classes;        /* By rank. -1 for an empty source. */
  rt_span *meetings;   /* By class: what the target gets from it. */
} mv_holders_dim;

typedef struct {
  int dim_count;
  mv_holders_dim dims[REDIST_MAX_DIMS];
  bool share_layout; /* Then the classes of a dimension have no index in common. */
  int64_t pitches_offset, width;
  int64_t *summaries; /* A row for each rank. */
  int *replicas;      /* By rank: the lowest rank whose source has the same indices, or -1. */
} mv_holders;

/* What decides the form of the summaries is the highest, over the ranks, of each of these words. */
enum { MV_NEEDS_A_DIM = 4, MV_NEED_WORDS = 5 + MV_NEEDS_A_DIM * REDIST_MAX_DIMS };

/* These are stages, in this order. Between the first two the ranks reduce the needs, and between
 * the last two they gather the summaries. */
redist_status mv_holders_needs(mv_setup *setup, const mv_side sides[2],
                               int64_t needs[MV_NEED_WORDS]);
/* Cannot fail. The same on every rank. */
mv_holders mv_holders_lay_out(const int64_t needs[MV_NEED_WORDS], int dim_count,
                              int64_t pitch_count);
/* Fills in this rank's summary, but for its pitches, in zeroed room for all. */
void mv_holders_summarize(const mv_holders *holders, const mv_side *source, int rank);
/* Finds the classes, and the meetings in each dimension whose runs are in the summaries. */
redist_status mv_holders_meet(mv_setup *setup, const mv_side *target, mv_holders *holders);

int64_t *mv_holders_pitches(const mv_holders *holders, int rank);

#endif
