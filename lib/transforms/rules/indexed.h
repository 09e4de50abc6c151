/* The rules of the ops that reach into a table by indices. The table is the first pin. */
#ifndef RD_TRANSFORMS_RULES_INDEXED_H
#define RD_TRANSFORMS_RULES_INDEXED_H

#include "transforms/graph/graph.h"

/* On a routed op of the core form: a layout of the table that splits only what is indexed. */
#define RD_OWNERS "owners"

/* Of redist.index_update and redist.routed_update. */
void rd_update_rule(rd_graph *graph, rd_node *node);
void rd_routed_lookup_rule(rd_graph *graph, rd_node *node);
void rd_routed_search_rule(rd_graph *graph, rd_node *node);

/* All the parts that split a tiling, as one dimension. */
const rd_cut *rd_all_parts_of(rd_graph *graph, const rd_tiling *tiling);

#endif
