/* The rules of per-rank regions. */
#ifndef RD_TRANSFORMS_RULES_REGIONS_H
#define RD_TRANSFORMS_RULES_REGIONS_H

#include "transforms/graph/graph.h"

/* Of redist.to_local and redist.to_global. */
void rd_region_port_rule(rd_graph *graph, rd_node *node);
void rd_collective_rule(rd_graph *graph, rd_node *node);
/* Gives each node of a finished graph its manual axes. False after an error. */
bool rd_confine_to_regions(rd_graph *graph);

#endif
