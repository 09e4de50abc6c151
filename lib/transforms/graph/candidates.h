/* Choices worth trying: those that suit a neighbour's layout, and those one move away. */
#ifndef RD_TRANSFORMS_GRAPH_CANDIDATES_H
#define RD_TRANSFORMS_GRAPH_CANDIDATES_H

#include "transforms/graph/choice.h"

/* Sets, for each loop that the pin follows, the cut that would best give it that tiling. */
void rd_project(rd_graph *graph, const rd_pin *pin, const rd_tiling *tiling, const rd_cut **loops);
/* The choice nearest to `base` that suits the tiling at the pin, or NULL. With `keep_pending`,
 * pending reductions pass through where they can. */
const rd_choice *rd_choice_adopt(rd_graph *graph, const rd_choice *base, const rd_pin *pin,
                                 const rd_tiling *tiling, bool keep_pending);
/* `adopted`, with blocks of whatever lengths let a shifted pin read the tiling where it lies. May
 * be NULL, as may `adopted`. */
const rd_choice *rd_choice_align(rd_graph *graph, const rd_choice *adopted, const rd_pin *pin,
                                 const rd_tiling *tiling);
/* `base` with the part splitting that loop, first or last among its parts, or no loop if it is
 * negative. May be NULL. */
const rd_choice *rd_choice_move(rd_graph *graph, rd_node *node, const rd_choice *base,
                                redist_part part, int loop, bool first);

#endif
