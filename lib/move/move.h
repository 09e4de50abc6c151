/* The inside of a move and of a network. */
#ifndef MV_MOVE_H
#define MV_MOVE_H

#include "move/overlap/halo.h"
#include "move/overlap/snapshot.h"
#include "move/overlap/swap.h"
#include "move/pending.h"
#include "runtime/engine/request.h"

struct redist_network {
  rt_engine engine;
};

/* Every list of arrays here is in the order of the graph's. */
struct redist_move {
  redist_arena *arena;
  rt_pool pool;
  redist_network own, *network; /* Its own, unless it was given one. */
  bool is_reverse;

  mv_pending pending; /* Runs first, if there is any. */
  mv_graph graph;
  rt_task *task;
  mv_copies *clears; /* They take a zero to the target's cells that belong to no index. */
  const void *zero;

  /* For sources that overlap targets. */
  mv_halo halo;
  rt_links local_links, halo_links;
  mv_swap swap;
  mv_snapshot *snapshots;

  char **shared; /* Two for each array, by rt_side. */

  /* This run. */
  bool is_in_flight;
  const void **from;
  void **to;
  rt_request request;
};

#endif
