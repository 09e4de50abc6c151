/* What choices cost. The unit is moving one 4-byte element to the busiest rank. */
#ifndef RD_TRANSFORMS_PRICES_H
#define RD_TRANSFORMS_PRICES_H

#include "transforms/graph/choice.h"

/* A tile of this size costs no memory that matters. */
enum { RD_SLIGHT_BYTES = 1 << 20 };

/* The elements that a change of layout moves; huge if the planner refuses it. */
double rd_change_traffic(rd_graph *graph, const rd_tiling *from, const rd_tiling *to);
/* The planner creates no pending reduction. Where `to` needs one, this is `to` without it, which is
 * to be reached first; otherwise NULL. */
const rd_tiling *rd_waypoint(rd_graph *graph, const rd_tiling *from, const rd_tiling *to);

/* Notes the work and memory of the current choices, which the prices below are relative to. */
void rd_set_baseline(rd_graph *graph);
/* Of one run: the traffic, the copying, and the memory of the new tile. */
double rd_change_price(rd_graph *graph, const rd_tensor *tensor, const rd_tiling *from,
                       const rd_tiling *to);
/* Whether changing to `both` beats changing to each of the two that it covers. */
bool rd_one_change_is_better(rd_graph *graph, const rd_tiling *from, const rd_tiling *a,
                             const rd_tiling *b, const rd_tiling *both);
/* Of all runs: the computation, the node's own communication, and the memory of its results. */
double rd_choice_price(const rd_graph *graph, const rd_node *node, const rd_choice *choice);
/* Whether less of that price could be worth communicating for. */
bool rd_choice_is_dear(const rd_graph *graph, const rd_node *node, const rd_choice *choice);

#endif
