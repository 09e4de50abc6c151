/* Resolves a source's pending reductions with the planner's steps, as generated code does. */
#ifndef MV_PENDING_H
#define MV_PENDING_H

#include "move/route/graph.h"
#include "runtime/program/runtime.h"

typedef struct {
  mv_tile source;     /* As the caller stores it. */
  mv_copies to_dense; /* None if it is stored as steps take it. */
  int first_step, step_count;
} mv_pending_array;

/* A zeroed one is for a move that has no pending reduction. */
typedef struct {
  rt_program program;
  rt_context *context;
  mv_pending_array *arrays;
  bool reaches_target; /* Whether the steps end in the target's layout. */
} mv_pending;

bool mv_has_pending(const mv_side sides[2]);
/* Collective and agreed. Replaces the source side, and each array's source tile, by what the steps
 * give: the target's layout if there is one, and otherwise the source's without its reductions. */
redist_status mv_pending_prepare(mv_setup *setup, rt_pool *pool, mv_side sides[2], mv_graph *graph,
                                 mv_pending *pending);
/* Collective. */
void mv_pending_free(mv_pending *pending);
/* Collective. Replaces each source by the result of its steps. If it can, it puts all of those
 * straight into the targets, and sets `is_done`. Gives a status of the run time's. */
int mv_pending_run(const mv_pending *pending, const mv_graph *graph, const void **from,
                   void *const *to, bool *is_done);

#endif
