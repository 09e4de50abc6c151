/* The graph that redistribute searches. A state is a type in prime atoms, where any atom that the
 * sequence was free to choose stays a wildcard until the destination settles it. That merges the
 * many types that differ only in such choices. */
#ifndef RD_PLAN_PAPER_STATES_H
#define RD_PLAN_PAPER_STATES_H

#include "plan/paper/moves.h"

/* A wildcard's label is this plus the index of the first atom of its size. */
enum { RD_WILDCARD = 32 };

/* Has no padding and a zeroed tail, so that it can be a map's key. */
typedef struct {
  uint8_t count;
  uint8_t permuted;            /* Wildcards stand for any atom, not just those free at the start. */
  uint8_t dims[RD_MAX_DIGITS]; /* Ascending. */
  uint8_t labels[RD_MAX_DIGITS]; /* Major to minor within a dimension. */
} rd_state;

typedef struct {
  const redist_layout *from;
  rd_digits atoms;
  rd_state start, goal;
  uint32_t free_atoms; /* Those that the start does not use. */
} rd_graph;

/* Both types must be made of the prime atoms. */
rd_graph rd_graph_of(const redist_layout *from, const redist_layout *to, const rd_digits *atoms);

int32_t rd_label_size(const rd_graph *graph, uint8_t label);
uint8_t rd_wildcard_for(const rd_graph *graph, uint8_t label);
/* The atoms that the state's wildcards may stand for. */
uint32_t rd_state_pool(const rd_graph *graph, const rd_state *state);

/* The index of a dimension's first label, which is also where the one before it ends. */
int rd_state_start(const rd_state *state, int dim);
int64_t rd_state_blocks(const rd_graph *graph, const rd_state *state, int dim);
/* Whether the dimension can be, or start, the goal's. */
bool rd_state_leads_to_goal(const rd_graph *graph, const rd_state *state, int dim);

void rd_state_push(rd_state *state, int dim, uint8_t label);
/* Moves a dimension's last `count` labels, in their order, to another one or to RD_MESH. */
void rd_state_move(rd_state *state, int from, int to, int count);

/* Names the atoms of `state`, given those of the state that the move made of it. */
rd_state rd_state_named(const rd_graph *graph, rd_state state, rd_move move, rd_state next);
const redist_layout *rd_state_type(redist_arena *arena, const rd_graph *graph,
                                   const rd_state *named);

#endif
