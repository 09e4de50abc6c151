/* A way to run a node: a split of its loops, and the layouts that follow from it. */
#ifndef RD_TRANSFORMS_CHOICE_H
#define RD_TRANSFORMS_CHOICE_H

#include "transforms/graph/graph.h"

struct rd_choice {
  /* A dimension for each loop. Its pending reductions pass through the node unresolved, from
   * the slots in `pending`. */
  const rd_tiling *work;
  uint32_t pending;
  const rd_tiling *const *tilings; /* For each slot. */
  RD_VECTOR(redist_part) folded;   /* The parts that split reducing loops. */
  rd_fold fold;
};

/* NULL if the node cannot run that way. Equal choices are the same pointer. */
const rd_choice *rd_choice_of(rd_graph *graph, rd_node *node, const rd_tiling *work,
                              uint32_t pending);
/* The node's annotation, or else nothing split on that mesh. */
const rd_choice *rd_choice_start(rd_graph *graph, rd_node *node, const redist_mesh *mesh);
const rd_tiling *rd_slot_tiling(const rd_slot *slot);
/* The fewest slots, this one among them, from which the reduction can pass through; or 0. */
uint32_t rd_pending_with(rd_graph *graph, const rd_slot *slot, redist_reduction reduction);

/* Sets, for each loop that the slot follows, the cut that would best give it that tiling. */
void rd_project(rd_graph *graph, const rd_slot *slot, const rd_tiling *tiling,
                const rd_cut **loops);
/* The choice nearest to `base` that suits the tiling at the slot, or NULL. With `keep_pending`,
 * pending reductions pass through where they can. */
const rd_choice *rd_choice_adopt(rd_graph *graph, const rd_choice *base, const rd_slot *slot,
                                 const rd_tiling *tiling, bool keep_pending);
/* `adopted`, with blocks of whatever lengths let a shifted slot read the tiling where it lies. May
 * be NULL, as may `adopted`. */
const rd_choice *rd_choice_align(rd_graph *graph, const rd_choice *adopted, const rd_slot *slot,
                                 const rd_tiling *tiling);
/* `base` with the part splitting that loop, first or last among its parts, or no loop if it is
 * negative. May be NULL. */
const rd_choice *rd_choice_move(rd_graph *graph, rd_node *node, const rd_choice *base,
                                redist_part part, int loop, bool first);

#endif
