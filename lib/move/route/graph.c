/* The receiver decides who sends what, and posts that to the senders. A request is its number
 * of edges, the pitches of its tiles, then for each edge and dimension a number of pieces and those
 * pieces. */
#include "move/route/graph.h"

#include <string.h>

#include "move/route/cover.h"
#include "move/route/directory.h"

enum { PIECE_WORDS = sizeof(rt_piece) / sizeof(int64_t) };

static mv_words list_pitches(redist_arena *arena, const mv_graph *graph, rt_side side) {
  mv_words pitches = {0};
  for (int i = 0; i < graph->array_count; i++)
    mv_words_append(arena, &pitches, graph->arrays[i].tiles[side].pitches,
                    graph->dim_count * (int64_t)sizeof(int64_t));
  return pitches;
}

static redist_status reserve_summaries(mv_setup *setup, int64_t width, int64_t **summaries) {
  *summaries = RD_NEW(setup->scratch, int64_t, width * setup->size);
  return REDIST_OK;
}

redist_status mv_survey_take(mv_setup *setup, const mv_side sides[2], const mv_facts *facts,
                             mv_survey *survey) {
  *survey = (mv_survey){0};
  MV_LOCALLY(setup, mv_holders_needs(setup, sides, survey->needs));
  MV_LOCALLY(setup, reserve_summaries(setup, mv_spare_words(setup), &survey->spare));
  RD_TRY(mv_facts_agree(setup, facts, survey->needs));
  int left =
      MV_NEED_WORDS - MV_NEEDS_A_DIM * (REDIST_MAX_DIMS - sides->dim_count) - MV_RIDING_WORDS;
  return left <= 0 ? REDIST_OK
                   : mv_note_mpi(setup, MPI_Allreduce(MPI_IN_PLACE, survey->needs + MV_RIDING_WORDS,
                                                      left, MPI_INT64_T, MPI_MAX, setup->comm));
}

/* Agreed but for its last stage. */
static redist_status find_holders(mv_setup *setup, const mv_side sides[2], const mv_survey *survey,
                                  const mv_graph *graph, mv_holders *holders) {
  int64_t dim_count = graph->dim_count;
  *holders = mv_holders_lay_out(survey->needs, graph->dim_count, graph->array_count * dim_count);
  holders->summaries = survey->spare;
  if (holders->width > mv_spare_words(setup)) {
    MV_LOCALLY(setup, reserve_summaries(setup, holders->width, &holders->summaries));
    RD_TRY(mv_agree(setup));
  }
  mv_holders_summarize(holders, &sides[RT_FROM], setup->rank);
  for (int i = 0; i < graph->array_count; i++)
    memcpy(mv_holders_pitches(holders, setup->rank) + i * dim_count,
           graph->arrays[i].tiles[RT_FROM].pitches, (size_t)dim_count * sizeof(int64_t));
  mv_note_mpi(setup, MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, holders->summaries,
                                   (int)holders->width, MPI_INT64_T, setup->comm));
  MV_LOCALLY(setup, mv_holders_meet(setup, &sides[RT_TO], holders));
  for (int d = 0; d < graph->dim_count; d++)
    if (holders->dims[d].run_count == 0)
      RD_TRY(mv_directory_meet(setup, sides, d, &holders->dims[d]));
  return REDIST_OK;
}

static redist_status write_requests(mv_setup *setup, const mv_side *target, const mv_graph *graph,
                                    const mv_holders *holders, mv_words **requests) {
  mv_choices choices;
  RD_TRY(mv_cover(setup, target, holders, &choices));
  mv_words pitches = list_pitches(setup->scratch, graph, RT_TO);
  *requests = RD_NEW(setup->scratch, mv_words, setup->size);
  for (int i = 0; i < choices.count; i++) {
    mv_words *request = &(*requests)[choices.items[i].sender];
    if (request->count == 0) {
      mv_words_append(setup->scratch, request, &(int64_t){0}, sizeof(int64_t));
      mv_words_append(setup->scratch, request, pitches.items,
                      pitches.count * (int64_t)sizeof(int64_t));
    }
    request->items[0]++;
    for (int d = 0; d < graph->dim_count; d++) {
      const rt_span *span = &choices.items[i].spans[d];
      mv_words_append(setup->scratch, request, &span->piece_count, sizeof(int64_t));
      mv_words_append(setup->scratch, request, span->pieces,
                      span->piece_count * (int64_t)sizeof(rt_piece));
    }
  }
  return REDIST_OK;
}

/* The edges borrow the request's pieces, and take the peer's pitches from it unless given any. */
static void read_request(mv_setup *setup, const int64_t *words, int peer, const int64_t *pitches,
                         rt_side side, mv_graph *graph) {
  const int64_t *next = words + 1 + (int64_t)graph->array_count * graph->dim_count;
  for (int number = 0; number < words[0]; number++) {
    rt_span *spans = RD_NEW(setup->kept, rt_span, graph->dim_count);
    for (rt_span *span = spans; span < spans + graph->dim_count; span++) {
      span->piece_count = *next++;
      span->pieces = (const rt_piece *)next;
      next += span->piece_count * PIECE_WORDS;
      for (int64_t i = 0; i < span->piece_count; i++)
        span->cells += span->pieces[i].count * span->pieces[i].length;
    }
    RD_PUSH(setup->kept, &graph->edges[side],
            (mv_edge){peer, number, spans, pitches ? pitches : words + 1});
  }
}

static redist_status read_requests(mv_setup *setup, const mv_holders *holders, const mv_words *sent,
                                   const mv_words *received, mv_graph *graph) {
  for (int peer = 0; peer < setup->size; peer++) {
    if (received[peer].count > 0)
      read_request(setup, received[peer].items, peer, NULL, RT_FROM, graph);
    if (sent[peer].count > 0)
      read_request(setup,
                   peer == setup->rank
                       ? received[peer].items
                       : RD_COPY(setup->kept, int64_t, sent[peer].items, sent[peer].count),
                   peer,
                   RD_COPY(setup->kept, int64_t, mv_holders_pitches(holders, peer),
                           holders->width - holders->pitches_offset),
                   RT_TO, graph);
  }
  return REDIST_OK;
}

redist_status mv_graph_route(mv_setup *setup, const mv_side sides[2], const mv_survey *survey,
                             mv_graph *graph) {
  mv_holders holders;
  mv_words *sent = NULL, *received = NULL;
  RD_TRY(find_holders(setup, sides, survey, graph, &holders));
  MV_LOCALLY(setup, write_requests(setup, &sides[RT_TO], graph, &holders, &sent));
  RD_TRY(mv_post(setup, sent, setup->kept, &received));
  MV_LOCALLY(setup, read_requests(setup, &holders, sent, received, graph));
  return REDIST_OK;
}

redist_status mv_graph_keep_tile(mv_setup *setup, mv_graph *graph) {
  const mv_tile *tile = &graph->arrays->tiles[RT_TO];
  rt_span *spans = RD_NEW(setup->kept, rt_span, graph->dim_count);
  rt_piece *pieces = RD_NEW(setup->kept, rt_piece, graph->dim_count);
  mv_tile_spans(tile, pieces, spans);
  for (rt_side side = RT_FROM; side <= RT_TO && tile->cells > 0; side++)
    RD_PUSH(setup->kept, &graph->edges[side],
            (mv_edge){graph->rank, 0, spans, list_pitches(setup->kept, graph, !side).items});
  return REDIST_OK;
}

static mv_edge mirror_edge(redist_arena *arena, const mv_graph *graph, mv_edge edge) {
  rt_span *spans = RD_COPY(arena, rt_span, edge.spans, graph->dim_count);
  for (rt_span *span = spans; span < spans + graph->dim_count; span++) {
    rt_piece *pieces = RD_COPY(arena, rt_piece, span->pieces, span->piece_count);
    for (rt_piece *p = pieces; p < pieces + span->piece_count; p++)
      *p =
          (rt_piece){p->count, p->length, {p->start[1], p->start[0]}, {p->stride[1], p->stride[0]}};
    span->pieces = pieces;
  }
  edge.spans = spans;
  edge.pitches =
      RD_COPY(arena, int64_t, edge.pitches, (int64_t)graph->array_count * graph->dim_count);
  return edge;
}

/* All that a reduction reads of an element, which is neither its name nor its fields. */
static const redist_element *copy_arithmetic(redist_arena *arena, const redist_element *element) {
  redist_element copy = {.kind = element->kind,
                         .bits = element->bits,
                         .size = element->size,
                         .alignment = element->alignment};
  copy.component = element->component ? copy_arithmetic(arena, element->component) : NULL;
  return RD_COPY(arena, redist_element, &copy, 1);
}

mv_graph mv_graph_mirror(mv_setup *setup, const mv_graph *graph) {
  mv_graph mirror = {graph->rank,
                     graph->dim_count,
                     graph->array_count,
                     RD_COPY(setup->kept, mv_array, graph->arrays, graph->array_count),
                     {{0}}};
  for (int i = 0; i < graph->array_count; i++)
    mirror.arrays[i].element = copy_arithmetic(setup->kept, graph->arrays[i].element);
  for (rt_side side = RT_FROM; side <= RT_TO; side++) {
    for (int i = 0; i < graph->array_count; i++)
      mirror.arrays[i].tiles[!side] = graph->arrays[i].tiles[side];
    for (int i = 0; i < graph->edges[side].count; i++)
      RD_PUSH(setup->kept, &mirror.edges[!side],
              mirror_edge(setup->kept, graph, graph->edges[side].items[i]));
  }
  return mirror;
}

const mv_edge *mv_graph_kept(const mv_graph *graph) {
  for (int i = 0; i < graph->edges[RT_TO].count; i++)
    if (graph->edges[RT_TO].items[i].peer == graph->rank)
      return &graph->edges[RT_TO].items[i];
  return NULL;
}

rt_region mv_edge_region(const mv_graph *graph, rt_side side, const mv_edge *edge, int array,
                         rt_span *room) {
  const int64_t *pitches[2];
  pitches[side] = graph->arrays[array].tiles[side].pitches;
  pitches[!side] = graph->dim_count > 0 ? edge->pitches + (int64_t)array * graph->dim_count : NULL;
  return mv_region(graph->dim_count, edge->spans, pitches, graph->arrays[array].element->size,
                   room);
}
