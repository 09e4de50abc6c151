/* Hands a graph's edges to the engine. */
#ifndef MV_LINKS_H
#define MV_LINKS_H

#include "move/route/graph.h"
#include "runtime/engine/task.h"

/* These are for use within a stage. `hints` are for the copies into the targets. */

/* A task of one transfer. */
rt_task *mv_task_of(mv_setup *setup, rt_pool *pool, const mv_graph *graph, unsigned hints);
/* The links for only what the rank keeps. */
rt_links mv_local_links(mv_setup *setup, rt_pool *pool, const mv_graph *graph, unsigned hints);
/* The bytes that the rank receives or keeps. */
int64_t mv_written_bytes(const mv_graph *graph);

/* A stage. Makes the graph's transfer combine each cell into its target: first those that the rank
 * keeps, then those of each peer in turn. */
redist_status mv_make_reduction(mv_setup *setup, rt_pool *pool, const mv_graph *graph,
                                redist_reduction reduction, rt_transfer *transfer);

#endif
