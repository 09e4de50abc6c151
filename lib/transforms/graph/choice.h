/* A way to run a node: a split of its loops, and the layouts that follow from it. */
#ifndef RD_TRANSFORMS_CHOICE_H
#define RD_TRANSFORMS_CHOICE_H

#include "transforms/graph/graph.h"

struct rd_choice {
  /* A dimension for each loop. Its pending reductions pass through the node unresolved, from
   * the pins in `pending`. */
  const rd_tiling *work;
  uint32_t pending;
  const rd_tiling *const *tilings; /* For each pin. */
  RD_VECTOR(redist_part) folded;   /* The parts that split reducing loops. */
  rd_fold fold;
  const rd_cut *group; /* The ranks that a routed op exchanges cells with, or NULL for none. */
};

/* NULL if the node cannot run that way. Equal choices are the same pointer. */
const rd_choice *rd_choice_of(rd_graph *graph, rd_node *node, const rd_tiling *work,
                              uint32_t pending);
/* The node's annotation, or else nothing split on that mesh. */
const rd_choice *rd_choice_start(rd_graph *graph, rd_node *node, const redist_mesh *mesh);
const rd_tiling *rd_pin_tiling(const rd_pin *pin);
/* The fewest pins, this one among them, from which the reduction can pass through; or 0. */
uint32_t rd_pending_with(rd_graph *graph, const rd_pin *pin, redist_reduction reduction);

#endif
