/* What choices cost. A price is a time, as the planner's model predicts it for the profile. Its
 * unit is the time to copy 8 bytes, so that local work has the same price on any machine. */
#ifndef RD_TRANSFORMS_PRICES_H
#define RD_TRANSFORMS_PRICES_H

#include "plan/planner/estimate.h"
#include "transforms/graph/choice.h"

/* A tile of this size costs no memory that matters. */
enum { RD_SLIGHT_BYTES = 1 << 20 };

typedef struct {
  double cells; /* The planner's cost. */
  double price;
} rd_traffic_price;

rd_traffic_price rd_price_of_estimate(const rd_graph *graph, rd_estimate estimate);
/* What one change of the tensor's layout sends; huge if the planner refuses it. */
rd_traffic_price rd_change_traffic(rd_graph *graph, const rd_tensor *tensor, const rd_tiling *from,
                                   const rd_tiling *to);
/* Of one run of a redist.shift whose source is in that layout. */
double rd_shift_price(rd_graph *graph, const rd_pin *source, const rd_tiling *from);
/* Of one run of a routed op in which a rank sends so many indices, and cells like the table's. */
double rd_routing_price(rd_graph *graph, const rd_tensor *table, const rd_cut *group, double items,
                        double cells);
/* The planner creates no pending reduction. Where `to` needs one, this is `to` without it, which is
 * to be reached first; otherwise NULL. */
const rd_tiling *rd_waypoint(rd_graph *graph, const rd_tiling *from, const rd_tiling *to);

/* Notes the work and memory of the current choices, which the prices below are relative to. */
void rd_set_baseline(rd_graph *graph);
/* Of the copying and the memory for one more tile of the tensor. */
double rd_tile_price(const rd_graph *graph, const rd_tensor *tensor, const rd_tiling *tiling);
/* Whether changing to `both` beats changing to each of the two that it covers. */
bool rd_one_change_is_better(rd_graph *graph, const rd_tensor *tensor, const rd_tiling *from,
                             const rd_tiling *a, const rd_tiling *b, const rd_tiling *both);
/* Of all runs: the computation, the node's own communication, and the memory of its results. */
double rd_choice_price(rd_graph *graph, const rd_node *node, const rd_choice *choice);
/* Whether less of that price could be worth communicating for. */
bool rd_choice_is_dear(const rd_graph *graph, const rd_node *node, const rd_choice *choice);

#endif
