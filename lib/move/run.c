/* A run of a move. Each rank looks at its own pointers to see how its tiles overlap. */
#include "move/move.h"
#include "support/checked.h"

static const mv_tile *given_tile(const redist_move *move, int array, rt_side side) {
  return side == RT_FROM && move->pending.context ? &move->pending.arrays[array].source
                                                  : &move->graph.arrays[array].tiles[side];
}

static redist_status take_tiles(redist_move *move, const void *const *sources, void *const *targets,
                                redist_error *error) {
  if (!move || !sources || !targets)
    return rd_fail(error, REDIST_INVALID, "the move, or a list of tiles, is NULL");
  if (move->is_in_flight)
    return rd_fail(error, REDIST_INVALID, "rank %d: the move is in flight; wait for it first",
                   move->graph.rank);
  for (int array = 0; array < move->graph.array_count; array++) {
    int given = move->graph.arrays[array].given;
    move->from[array] = sources[given];
    move->to[array] = targets[given];
    bool lacks_source = !sources[given] && given_tile(move, array, RT_FROM)->cells > 0;
    if (lacks_source || (!targets[given] && given_tile(move, array, RT_TO)->cells > 0))
      return rd_fail(error, REDIST_INVALID, "rank %d: the %s of array %d is NULL, but not empty",
                     move->graph.rank, lacks_source ? "source" : "target", given);
  }
  return REDIST_OK;
}

static int launch(redist_move *move, rt_mode mode) {
  rt_engine *engine = &move->network->engine;
  bool is_done = false;
  if (move->pending.context) {
    RT_TRY(rt_engine_drain(engine));
    RT_TRY(mv_pending_run(&move->pending, &move->graph, move->from, move->to, &is_done));
  } else if (move->swap.task && mode == RT_BLOCKING) {
    RT_TRY(mv_swap_try(&move->swap, engine, *move->from, *move->to, &is_done));
  }
  if (is_done)
    return RT_OK;
  bool is_halo = mv_halo_is_in_place(&move->halo, move->from, move->to);
  move->task->phases[0]->local = is_halo ? move->halo_links : move->local_links;
  if (!is_halo)
    mv_snapshots_take(move->snapshots, &move->graph, move->from, move->to);
  for (int array = 0; move->zero && array < move->graph.array_count; array++)
    mv_copies_run(&move->clears[array], move->zero, move->to[array]);
  RT_TRY(rt_start(engine, move->task, move->from, move->to, mode, &move->request));
  move->is_in_flight = true;
  return RT_OK;
}

static redist_status check_one_array(const redist_move *move, redist_error *error) {
  if (move && move->graph.array_count > 1)
    return rd_fail(error, REDIST_INVALID, "the move has %d arrays, so it needs lists of tiles",
                   move->graph.array_count);
  return REDIST_OK;
}

redist_status redist_move_run_arrays(redist_move *move, const void *const *sources,
                                     void *const *targets, redist_error *error) {
  RD_TRY(take_tiles(move, sources, targets, error));
  RD_TRY(mv_from_runtime(launch(move, RT_BLOCKING), error));
  return redist_move_wait(move, error);
}

redist_status redist_move_run(redist_move *move, const void *source, void *target,
                              redist_error *error) {
  RD_TRY(check_one_array(move, error));
  return redist_move_run_arrays(move, &source, &target, error);
}

redist_status redist_move_start_arrays(redist_move *move, const void *const *sources,
                                       void *const *targets, redist_error *error) {
  RD_TRY(take_tiles(move, sources, targets, error));
  return mv_from_runtime(launch(move, RT_DETACHED), error);
}

redist_status redist_move_start(redist_move *move, const void *source, void *target,
                                redist_error *error) {
  RD_TRY(check_one_array(move, error));
  return redist_move_start_arrays(move, &source, &target, error);
}

redist_status redist_move_test(redist_move *move, bool *finished, redist_error *error) {
  if (!move || !finished)
    return rd_fail(error, REDIST_INVALID, "the move, or the place for the answer, is NULL");
  *finished = true;
  int status = move->is_in_flight ? rt_test(&move->request, finished) : RT_OK;
  move->is_in_flight = !*finished;
  return mv_from_runtime(status, error);
}

redist_status redist_move_wait(redist_move *move, redist_error *error) {
  if (!move)
    return rd_fail(error, REDIST_INVALID, "the move is NULL");
  int status = move->is_in_flight ? rt_wait(&move->request) : RT_OK;
  move->is_in_flight = false;
  return mv_from_runtime(status, error);
}

redist_status redist_move_shared_tile(redist_move *move, int array, redist_end end, void **tile,
                                      redist_error *error) {
  if (!move)
    return rd_fail(error, REDIST_INVALID, "the move is NULL");
  rt_engine *engine = &move->network->engine;
  int place = 0;
  while (place < move->graph.array_count && move->graph.arrays[place].given != array)
    place++;
  bool exists = tile && place < move->graph.array_count && (unsigned)end <= REDIST_TARGET;
  int index = exists ? 2 * place + (int)end : -1, highest[2] = {index, -index};
  RD_TRY(mv_from_runtime(
      RT_MPI(MPI_Allreduce(MPI_IN_PLACE, highest, 2, MPI_INT, MPI_MAX, engine->network.comm)),
      error));
  if (!exists || highest[0] != -highest[1])
    return rd_fail(error, REDIST_INVALID,
                   "every rank must ask for the same end of one of the move's %d arrays",
                   move->graph.array_count);
  const mv_tile *wanted = given_tile(move, place, end == REDIST_SOURCE ? RT_FROM : RT_TO);
  int64_t bytes = rd_max(wanted->high - wanted->low, RT_CACHE_LINE);
  char *buffer = move->shared[index];
  if (!buffer && move->network == &move->own)
    buffer = rt_engine_share_buffer(engine, index, bytes);
  if (!buffer)
    buffer = RT_NEW(&move->pool, char, bytes);
  RD_TRY(mv_from_runtime(rt_engine_agree(engine, buffer ? RT_OK : RT_ERROR_NO_MEMORY), error));
  move->shared[index] = buffer;
  *tile = buffer - wanted->low;
  return REDIST_OK;
}
