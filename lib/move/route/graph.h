/* All that one rank sends, receives and keeps in a move, whatever carries it. */
#ifndef MV_GRAPH_H
#define MV_GRAPH_H

#include "move/describe/facts.h"
#include "move/describe/tile.h"
#include "move/route/holders.h"

typedef struct {
  const redist_element *element;
  mv_tile tiles[2]; /* By rt_side. */
  int given;        /* Its place in the caller's list. */
} mv_array;

/* The same cells of every array, between this rank and a peer. */
typedef struct {
  int peer;
  int number;             /* Among the edges in this direction between the two. */
  const rt_span *spans;   /* One for each dimension, with no pitches. */
  const int64_t *pitches; /* Of the peer's tile, for each array and dimension. */
} mv_edge;

typedef RD_VECTOR(mv_edge) mv_edges;

typedef struct {
  int rank, dim_count, array_count;
  mv_array *arrays;
  /* The sends and the receives, by rt_side, each in the order of peer and number. What the rank
   * keeps is one edge of both. */
  mv_edges edges[2];
} mv_graph;

/* What the ranks must know of one another before they can summarize their sources. */
typedef struct {
  int64_t needs[MV_NEED_WORDS];
  int64_t *spare; /* Room for short summaries, in `scratch`. */
} mv_survey;

/* Collective and agreed, also on the facts. The sides are not read on a rank that has failed. */
redist_status mv_survey_take(mv_setup *setup, const mv_side sides[2], const mv_facts *facts,
                             mv_survey *survey);
/* Collective, and agreed but for its last stage. Finds the edges, in `kept`. */
redist_status mv_graph_route(mv_setup *setup, const mv_side sides[2], const mv_survey *survey,
                             mv_graph *graph);
/* A stage. Makes the only edge one that keeps the whole tile. */
redist_status mv_graph_keep_tile(mv_setup *setup, mv_graph *graph);
/* Within a stage: a copy, in `kept`, in which every cell goes the other way. */
mv_graph mv_graph_mirror(mv_setup *setup, const mv_graph *graph);

/* NULL if the rank keeps nothing. */
const mv_edge *mv_graph_kept(const mv_graph *graph);
/* One array's cells on an edge that is on the side. See mv_region. */
rt_region mv_edge_region(const mv_graph *graph, rt_side side, const mv_edge *edge, int array,
                         rt_span *room);

#endif
