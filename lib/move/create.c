/* The life of a move. */
#include <stdlib.h>
#include <string.h>

#include "move/describe/facts.h"
#include "move/links.h"
#include "move/move.h"
#include "support/checked.h"

/* Each run compares every source with every target. */
enum { MOST_ARRAYS = 1024, MOST_CELL_BYTES = 1 << 30 };

redist_status redist_network_create(MPI_Comm comm, redist_network **network, redist_error *error) {
  RD_TRY(mv_check_comm(comm, error));
  redist_network *created = network ? malloc(sizeof *created) : NULL, spare;
  rt_engine *engine = &(created ? created : &spare)->engine;
  int status = !network ? RT_ERROR_ARGUMENT : created ? RT_OK : RT_ERROR_NO_MEMORY;
  status = rt_engine_open(engine, comm, status,
                          (rt_engine_options){.channel_count = 1, .serves_any = true});
  if (status == RT_OK)
    status = rt_engine_connect(engine, &engine->pool, NULL, RT_OK);
  if (status != RT_OK) {
    redist_network_destroy(created);
    created = NULL;
  }
  if (network)
    *network = created;
  return mv_from_runtime(status, error);
}

void redist_network_destroy(redist_network *network) {
  if (network)
    rt_engine_close(&network->engine);
  free(network);
}

static void release(redist_move *move) {
  redist_move_wait(move, NULL);
  rt_tasks_free(move->task);
  mv_pending_free(&move->pending);
  mv_swap_free(&move->swap);
  mv_snapshots_free(move->snapshots, move->graph.array_count);
  if (move->network == &move->own)
    rt_engine_close(&move->own.engine);
  rt_pool_release(&move->pool);
  redist_arena_destroy(move->arena);
}

void redist_move_destroy(redist_move *move) {
  if (move)
    release(move);
  free(move);
}

/* Collective. Gives a move with nothing but its network, on which the set-up has begun: `spare`, if
 * the set-up has failed for want of memory. NULL on every rank if there is no network. */
static redist_move *begin_move(MPI_Comm comm, redist_network *network, int array_count,
                               redist_move *spare, mv_setup *setup, redist_error *error) {
  redist_move *move = malloc(sizeof *move);
  move = move ? move : spare;
  *move = (redist_move){.network = network ? network : &move->own};
  rt_engine_options options = {.channel_count = 1,
                               .buffer_count = 2 * (int)rd_min(rd_max(array_count, 0), MOST_ARRAYS),
                               .detaches = true};
  int status = network ? RT_OK : rt_engine_open(&move->own.engine, comm, RT_OK, options);
  if (status != RT_OK) {
    setup->status = mv_from_runtime(status, error);
    if (move != spare)
      free(move);
    return NULL;
  }
  mv_setup_begin(setup, move->network->engine.network.comm);
  if (move == spare)
    setup->status = mv_from_runtime(RT_ERROR_NO_MEMORY, &setup->error);
  return move;
}

/* Collective and agreed, also on a failure that came before. */
static void connect_move(mv_setup *setup, redist_move *move) {
  bool is_ready = setup->status == REDIST_OK;
  if (is_ready)
    move->task->next = move->swap.task;
  int status = rt_engine_connect(&move->network->engine, &move->pool, is_ready ? move->task : NULL,
                                 is_ready ? RT_OK : RT_ERROR_ARGUMENT);
  if (status != RT_OK && mv_agree(setup) == REDIST_OK)
    setup->status = mv_from_runtime(status, &setup->error);
}

/* The ranks have agreed on the status. */
static redist_status end_move(mv_setup *setup, redist_move *move, const redist_move *spare,
                              redist_move **result, redist_error *error) {
  move->arena = setup->kept;
  setup->kept = NULL;
  if (setup->status == REDIST_OK) {
    *result = move;
  } else {
    release(move);
    if (move != spare)
      free(move);
  }
  return mv_setup_end(setup, error);
}

/* The engine wants the arrays by falling alignment. */
static int compare_arrays(const void *left, const void *right) {
  const mv_array *a = left, *b = right;
  int64_t excess = b->element->alignment - a->element->alignment;
  return excess != 0 ? (int)excess : a->given - b->given;
}

static redist_status read_arrays(mv_setup *setup, const mv_side sides[2], int count,
                                 const redist_array *given, mv_graph *graph) {
  if (count < 1 || count > MOST_ARRAYS || !given)
    return MV_INVALID(setup, "a move takes 1 to %d arrays, not %d", MOST_ARRAYS, given ? count : 0);
  *graph =
      (mv_graph){setup->rank, sides->dim_count, count, RD_NEW(setup->kept, mv_array, count), {{0}}};
  int64_t cell_bytes = 0;
  for (int i = 0; i < count; i++) {
    mv_array *array = &graph->arrays[i];
    array->given = i;
    RD_TRY(mv_element_read(setup, &given[i], &array->element));
    cell_bytes += array->element->size;
    for (rt_side side = RT_FROM; side <= RT_TO; side++)
      RD_TRY(mv_tile_read(setup, &sides[side],
                          side == RT_FROM ? &given[i].source : &given[i].target,
                          array->element->size, &array->tiles[side]));
    RD_TRY(mv_tile_check_written(setup, &array->tiles[RT_TO], "target", sides[RT_TO].base));
  }
  if (cell_bytes > MOST_CELL_BYTES)
    return rd_fail(&setup->error, REDIST_LIMIT, "one cell of all arrays has more than 2^30 bytes");
  qsort(graph->arrays, (size_t)count, sizeof *graph->arrays, compare_arrays);
  return REDIST_OK;
}

static redist_status read_sides(mv_setup *setup, const redist_side *source,
                                const redist_side *target, mv_side sides[2]) {
  RD_TRY(mv_side_read(setup, source, "source", REDIST_OWNED, &sides[RT_FROM]));
  RD_TRY(mv_side_read(setup, target, "target", REDIST_HELD, &sides[RT_TO]));
  const mv_side *from = &sides[RT_FROM], *to = &sides[RT_TO];
  if (from->dim_count != to->dim_count || memcmp(from->shape, to->shape, sizeof to->shape) != 0)
    return MV_INVALID(setup, "the source has the shape %s, and the target %s",
                      mv_tuple(setup->scratch, from->dim_count, from->shape),
                      mv_tuple(setup->scratch, to->dim_count, to->shape));
  return REDIST_OK;
}

static redist_status list_facts(mv_setup *setup, const mv_side sides[2], const mv_graph *graph,
                                mv_facts *facts) {
  mv_facts_note_shape(facts, sides);
  for (int i = 0; i < graph->array_count; i++) {
    mv_facts_note_element(facts, graph->arrays[i].element);
    mv_digest_add(&facts->elements, &graph->arrays[i].given, sizeof(int));
  }
  for (rt_side side = RT_FROM; side <= RT_TO && mv_has_pending(sides); side++)
    mv_side_digest(setup, &sides[side], &facts->layouts);
  return REDIST_OK;
}

/* In a refresh, those cells are the caller's boundary values. */
static bool refreshes_halo(const mv_side sides[2], int dim) {
  if (!sides[RT_FROM].layout)
    return false;
  const redist_dim *from = &sides[RT_FROM].layout->dims[dim], *to = &sides[RT_TO].layout->dims[dim];
  return from->halo_low == to->halo_low && from->halo_high == to->halo_high && !to->window.stride;
}

/* The cells beyond a zero edge form a slab at each end of a dimension. */
static void prepare_clears(mv_setup *setup, const mv_side sides[2], redist_move *move) {
  const mv_side *target = &sides[RT_TO];
  int64_t largest = 0;
  for (int array = 0; array < move->graph.array_count; array++) {
    const mv_tile *tile = &move->graph.arrays[array].tiles[RT_TO];
    largest = rd_max(largest, tile->element_size);
    for (int d = 0; d < target->dim_count; d++) {
      redist_run covered = mv_side_covered(target, d);
      int64_t end = covered.first + covered.length;
      rt_piece slabs[2] = {{1, covered.first, {0, 0}, {0, 0}},
                           {1, tile->extents[d] - end, {0, end}, {0, 0}}};
      for (const rt_piece *slab = slabs; slab < slabs + 2; slab++) {
        if (slab->length == 0 || refreshes_halo(sides, d))
          continue;
        rt_piece pieces[REDIST_MAX_DIMS];
        rt_span spans[REDIST_MAX_DIMS];
        mv_tile_spans(tile, pieces, spans);
        spans[d] = (rt_span){1, slab, slab->length, {0, 0}};
        mv_copies_add(setup, &move->pool, spans, &(mv_tile){0}, tile, &move->clears[array]);
      }
    }
  }
  move->zero = RD_NEW(setup->kept, char, largest);
}

/* For a move that has its graph and its halo. */
static void prepare_runs(mv_setup *setup, redist_move *move, unsigned hints) {
  int count = move->graph.array_count;
  move->from = RD_NEW(setup->kept, const void *, count);
  move->to = RD_NEW(setup->kept, void *, count);
  move->shared = RD_NEW(setup->kept, char *, 2 * (int64_t)count);
  move->clears = RD_NEW(setup->kept, mv_copies, count);
  move->snapshots = RD_NEW(setup->kept, mv_snapshot, count);
  mv_snapshots_prepare(setup, &move->pool, &move->graph, move->snapshots);
  move->task = mv_task_of(setup, &move->pool, &move->graph, hints);
  move->halo_links = move->local_links = move->task->phases[0]->local;
}

static redist_status prepare_forward(mv_setup *setup, const mv_side sides[2], redist_move *move) {
  move->halo = mv_halo_of(setup, &sides[RT_FROM], &move->graph);
  /* If a halo may be all that is written, it stays in the cache. */
  const mv_graph *written = move->halo.distances ? &move->halo.graph : &move->graph;
  prepare_runs(setup, move, rt_copy_hints(mv_written_bytes(written)));
  if (move->halo.distances) {
    move->halo_links = mv_local_links(setup, &move->pool, &move->halo.graph, 0);
    unsigned hints = rt_copy_hints(mv_written_bytes(&move->graph));
    if (hints != 0)
      move->local_links = mv_local_links(setup, &move->pool, &move->graph, hints);
  }
  if (sides[RT_TO].cells < sides[RT_TO].tile_cells && !move->pending.reaches_target)
    prepare_clears(setup, sides, move);
  return REDIST_OK;
}

/* Collective, and agreed but for its last stage. */
static redist_status route_move(mv_setup *setup, mv_side sides[2], const mv_facts *facts,
                                redist_move *move) {
  mv_survey survey;
  RD_TRY(mv_survey_take(setup, sides, facts, &survey));
  if (mv_has_pending(sides)) {
    RD_TRY(mv_pending_prepare(setup, &move->pool, sides, &move->graph, &move->pending));
    RD_TRY(mv_survey_take(setup, sides, facts, &survey));
  }
  if (move->pending.reaches_target)
    MV_LOCALLY(setup, mv_graph_keep_tile(setup, &move->graph));
  else
    RD_TRY(mv_graph_route(setup, sides, &survey, &move->graph));
  /* The vote of a swap would not advance the other moves of a network. */
  if (move->network == &move->own && !move->pending.context)
    mv_swap_prepare(setup, &move->pool, &move->graph, &move->swap);
  MV_LOCALLY(setup, prepare_forward(setup, sides, move));
  return REDIST_OK;
}

static redist_status check_request(mv_setup *setup, const redist_move_options *options,
                                   redist_move **result) {
  if (options->failure)
    return MV_INVALID(setup, "%s", options->failure);
  for (size_t i = 0; i < RD_COUNT(options->reserved); i++)
    if (options->reserved[i] != 0)
      return MV_INVALID(setup, "the options have a reserved member that is not 0");
  return result ? REDIST_OK : MV_INVALID(setup, "there is no place for the move");
}

redist_status redist_move_create_arrays(MPI_Comm comm, const redist_side *source,
                                        const redist_side *target, int array_count,
                                        const redist_array *arrays,
                                        const redist_move_options *options, redist_move **move,
                                        redist_error *error) {
  redist_move_options chosen = options ? *options : (redist_move_options){0};
  if (move)
    *move = NULL;
  if (!chosen.network)
    RD_TRY(mv_check_comm(comm, error));
  mv_setup setup;
  redist_move spare, *made = begin_move(comm, chosen.network, array_count, &spare, &setup, error);
  if (!made)
    return setup.status;
  mv_side sides[2];
  mv_facts facts = {0};
  MV_LOCALLY(&setup, check_request(&setup, &chosen, move));
  MV_LOCALLY(&setup, read_sides(&setup, source, target, sides));
  MV_LOCALLY(&setup, read_arrays(&setup, sides, array_count, arrays, &made->graph));
  MV_LOCALLY(&setup, list_facts(&setup, sides, &made->graph, &facts));
  if (route_move(&setup, sides, &facts, made) == REDIST_OK)
    connect_move(&setup, made);
  return end_move(&setup, made, &spare, move, error);
}

redist_status redist_move_create(MPI_Comm comm, const redist_side *source,
                                 const redist_side *target, const char *element, redist_move **move,
                                 redist_error *error) {
  return redist_move_create_arrays(comm, source, target, 1, &(redist_array){.element = element},
                                   NULL, move, error);
}

static redist_status prepare_reverse(mv_setup *setup, const redist_move *forward,
                                     redist_reduction reduction, redist_cells cells,
                                     redist_move *move) {
  if (forward->is_reverse || forward->pending.context)
    return rd_fail(&setup->error, REDIST_UNSUPPORTED, "a move that reduces has no reverse");
  if (cells != REDIST_ALL_CELLS && cells != REDIST_HALO_CELLS)
    return MV_INVALID(setup, "%d is no choice of cells", (int)cells);
  move->is_reverse = true;
  move->halo = mv_halo_mirror(setup, cells == REDIST_HALO_CELLS ? &forward->halo
                                                                : &(mv_halo){forward->graph, NULL});
  move->graph = move->halo.graph;
  for (int array = 0; array < move->graph.array_count; array++)
    RD_TRY(mv_tile_check_written(setup, &move->graph.arrays[array].tiles[RT_TO], "source", 0));
  prepare_runs(setup, move, 0);
  return mv_make_reduction(setup, &move->pool, &move->graph, reduction, move->task->phases[0]);
}

redist_status redist_move_reverse(const redist_move *move, redist_reduction reduction,
                                  redist_cells cells, redist_move **reverse, redist_error *error) {
  if (reverse)
    *reverse = NULL;
  if (!move)
    return rd_fail(error, REDIST_INVALID, "the move is NULL");
  mv_setup setup;
  redist_move spare, *made = begin_move(move->network->engine.network.comm,
                                        move->network == &move->own ? NULL : move->network,
                                        move->graph.array_count, &spare, &setup, error);
  if (!made)
    return setup.status;
  MV_LOCALLY(&setup, check_request(&setup, &(redist_move_options){0}, reverse));
  MV_LOCALLY(&setup, prepare_reverse(&setup, move, reduction, cells, made));
  if (mv_facts_agree(&setup, &(mv_facts){.reduction = reduction, .cells = cells}, NULL) ==
      REDIST_OK)
    connect_move(&setup, made);
  return end_move(&setup, made, &spare, reverse, error);
}
