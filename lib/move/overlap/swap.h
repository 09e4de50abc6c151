/* A large transpose in place, which needs no snapshot: each two ranks trade their blocks, a little
 * at a time, and then each rank shuffles what it has. */
#ifndef MV_SWAP_H
#define MV_SWAP_H

#include "move/overlap/shuffle.h"
#include "move/route/graph.h"
#include "runtime/engine/engine.h"

/* This rank's block for a peer, which the peer's block replaces. */
typedef struct {
  const rt_copy *copy;
  int64_t cells, round_cells;
  int64_t offset; /* Of a round's cells, among those for all peers. */
} mv_trade;

/* A zeroed one is for a move that is no such transpose. */
typedef struct {
  rt_task *task; /* Trades one round. */
  int64_t rounds, round_bytes;
  RD_VECTOR(mv_trade) trades;
  mv_shuffle *shuffle; /* NULL for an empty tile. */
  char *spare;         /* Reserved, but not touched. */
} mv_swap;

/* Collective. Leaves the swap zeroed unless it suits every rank. Free it in any case. */
void mv_swap_prepare(mv_setup *setup, rt_pool *pool, const mv_graph *graph, mv_swap *swap);
void mv_swap_free(mv_swap *swap);
/* Collective, for a swap that has a task. Runs it, and sets `has_run`, if every rank's two tiles
 * start at one address. Gives a status of the run time's. */
int mv_swap_try(const mv_swap *swap, rt_engine *engine, const void *from, void *to, bool *has_run);

#endif
