/* Steps that start in one place and finish in another. */
#include <stdlib.h>

#include "reference.h"
#include "runtime/engine/request.h"
#include "runtime/route/route.h"
#include "scenarios.h"

typedef struct {
  const void *from;
  void *to;
} tile_pair;

static void *new_tile(const trial *trial, const rt_context *context, int side) {
  int64_t cells = redist_tile_extents(rt_layout(context, side), world_rank, NULL);
  return calloc((size_t)cells + 1, (size_t)trial->step.element->size);
}

static tile_pair fill_tiles(const trial *trial, const rt_context *context, int round) {
  void *from = new_tile(trial, context, 0);
  reference_fill(trial, context, round, from);
  return (tile_pair){from, new_tile(trial, context, 1)};
}

static void check_tiles(const trial *trial, const rt_context *context, int round, tile_pair tiles) {
  reference_check(trial, context, round, tiles.to);
  free((void *)tiles.from);
  free(tiles.to);
}

/* Rows 0 and 3 share a channel and a task. The last row blocks while the others are in flight. */
static void fly_one_plan(const char *line) {
  enum { STEPS = 5, STARTED = 4 };
  trial trial;
  trial_parse(&trial, line);
  rt_step steps[STEPS];
  for (int i = 0; i < STEPS; i++) {
    steps[i] = trial.step;
    steps[i].channel = i < STARTED ? 1 + i % 3 : 0;
  }
  trial.program.steps = steps;
  trial.program.step_count = STEPS;
  rt_context *context;
  require(rt_create(MPI_COMM_WORLD, &trial.program, NULL, RT_OK, &context) == RT_OK, &trial,
          "create failed");
  for (int round = 0; round < 2; round++) {
    tile_pair tiles[STEPS];
    for (int i = 0; i < STEPS; i++) {
      tiles[i] = fill_tiles(&trial, context, round + i);
      require(rt_start_step(context, i, tiles[i].from, tiles[i].to) == RT_OK, &trial, "no start");
    }
    for (int turn = 0; turn < STEPS; turn++) {
      int i = (world_rank + (world_rank % 2 ? STEPS - turn : turn)) % STEPS, status = RT_OK;
      for (bool finished = round == 0; !finished && status == RT_OK;)
        status = rt_test_step(context, i, &finished);
      require(status == RT_OK && rt_wait_step(context, i) == RT_OK, &trial, "the step failed");
      check_tiles(&trial, context, round + i, tiles[i]);
    }
  }
  close_trial(&trial, context);
}

/* For four ranks. The tiles are larger than the staging. */
void steps_in_flight(void) {
  static const char *const lines[] = {
      "all_to_all | f64 | [80{x}, 120] mesh(x=4) | [80, 120{x}] | staging=65536",
      "all_gather | i32 | [4000{x}] mesh(x=4) | [4000] | staging=65536",
      "broadcast | i32 | [3000] mesh() devices(2) | [3000] mesh(x=4) | staging=65536",
      "scatter | i32 | [60, 70] mesh() devices(1) | [60, 70{x}] mesh(x=4) | staging=65536",
      "gather | i32 | [60, 70{x}] mesh(x=4) | [60, 70] mesh() devices(3) | staging=65536",
      "exchange | i16 | [50, 300{x} cyclic(17)] mesh(x=4) | [50{x} halo(1), 300] | staging=65536",
      "reduce | i64 | [3000] mesh(x=4) partial(x: sum) | [3000] mesh() | staging=65536",
      "all_reduce | i64 | [3000] mesh(x=4) partial(x: sum) | [3000] | staging=65536",
      "all_reduce | i8 | [30] mesh(x=4) partial(x: max) | [30]",
      "reduce_scatter | i32 | [4000] mesh(x=4) partial(x: sum) | [4000{x}] | staging=65536"};
  for (int setting = 0; setting < TRIAL_SETTING_COUNT; setting++)
    for (size_t i = 0; i < sizeof lines / sizeof *lines; i++) {
      trial_apply(trial_settings[setting]);
      fly_one_plan(lines[i]);
    }
}

/* A trial's step on an engine of its own. The context only serves the reference. */
typedef struct {
  trial trial;
  rt_context *context;
  rt_engine engine;
  rt_pool pool;
  rt_task *task;
  tile_pair tiles;
  rt_request request;
} flight;

static void connect_flight(flight *self, const char *line, rt_engine *engine) {
  self->context = open_trial(&self->trial, line, MPI_COMM_WORLD);
  self->task = rt_task_create(&self->pool, self->trial.step.element, 0);
  rt_routing routing = {.pool = &self->pool,
                        .scratch = &self->pool,
                        .rank = world_rank,
                        .network = &engine->network,
                        .from = rt_layout(self->context, 0),
                        .to = rt_layout(self->context, 1),
                        .task = self->task};
  int status =
      rt_engine_connect(engine, &self->pool, self->task, self->trial.step.method(&routing));
  require(status == RT_OK, &self->trial, rt_error_string(status));
}

static void free_flight(flight *self) {
  rt_tasks_free(self->task);
  rt_pool_release(&self->pool);
  close_trial(&self->trial, self->context);
}

static void start_flight(flight *self, rt_engine *engine, rt_mode mode, int round) {
  self->tiles = fill_tiles(&self->trial, self->context, round);
  int status =
      rt_start(engine, self->task, &self->tiles.from, &self->tiles.to, mode, &self->request);
  require(status == RT_OK, &self->trial, "no start");
}

static void finish_flight(flight *self, int round) {
  require(rt_wait(&self->request) == RT_OK, &self->trial, "the step failed");
  check_tiles(&self->trial, self->context, round, self->tiles);
}

enum { FLIGHTS = 4 };
static const char *const flight_lines[FLIGHTS] = {
    "exchange | i32 | [8{x}, 8] mesh(x=4) | [8, 8{x}]",
    "exchange | f64 | [120{x}, 200] mesh(x=4) | [120, 200{x} cyclic(3)]",
    "exchange | i64 | [9000] mesh() devices(3) | [9000] mesh(x=2)",
    "reduce_scatter | i32 | [60, 300] mesh(x=4) partial(x: sum) | [60, 300{x}]"};

/* Each rank finishes all its runs while the later ranks sit in a receive of their own. */
static void finish_rank_by_rank(flight *flights, int round) {
  int token = 0;
  if (world_rank > 0)
    MPI_Recv(&token, 1, MPI_INT, world_rank - 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  for (int i = 0; i < FLIGHTS; i++)
    finish_flight(&flights[(i + world_rank) % FLIGHTS], round);
  if (world_rank + 1 < world_size)
    MPI_Send(&token, 1, MPI_INT, world_rank + 1, 0, MPI_COMM_WORLD);
}

/* For four ranks. */
void detached_runs(void) {
  for (int setting = 0; setting < TRIAL_SETTING_COUNT; setting++) {
    trial_apply(trial_settings[setting]);
    flight flights[FLIGHTS] = {0};
    for (int i = 0; i < FLIGHTS; i++) {
      rt_engine_options options = {.channel_count = 1, .detaches = true};
      require(rt_engine_open(&flights[i].engine, MPI_COMM_WORLD, RT_OK, options) == RT_OK, NULL,
              "no engine");
      flights[i].engine.staging_budget = REDIST_MIN_STAGING_BYTES;
      connect_flight(&flights[i], flight_lines[i], &flights[i].engine);
    }
    for (int round = 0; round < 4; round++) {
      for (int i = 0; i < FLIGHTS; i++) {
        flight *next = &flights[world_rank % 2 ? FLIGHTS - 1 - i : i];
        start_flight(next, &next->engine, RT_DETACHED, round);
      }
      finish_rank_by_rank(flights, round);
    }
    for (int round = 0; round < 4 * FLIGHTS; round++) {
      flight *next = &flights[round / 4];
      start_flight(next, &next->engine, (round + world_rank) % 3 ? RT_DETACHED : RT_BLOCKING,
                   round);
      finish_flight(next, round);
    }
    for (int i = 0; i < FLIGHTS; i++) {
      free_flight(&flights[i]);
      rt_engine_close(&flights[i].engine);
    }
  }
}

/* For four ranks. Each task is connected while those before it are in flight. */
void one_engine_for_all(void) {
  for (int setting = 0; setting < TRIAL_SETTING_COUNT; setting++) {
    trial_apply(trial_settings[setting]);
    rt_engine engine;
    rt_engine_options options = {.channel_count = 1, .serves_any = true};
    require(rt_engine_open(&engine, MPI_COMM_WORLD, RT_OK, options) == RT_OK, NULL, "no engine");
    flight flights[FLIGHTS] = {0};
    for (int i = 0; i < FLIGHTS; i++) {
      connect_flight(&flights[i], flight_lines[i], &engine);
      start_flight(&flights[i], &engine, RT_DETACHED, i);
    }
    for (int turn = 0; turn < FLIGHTS; turn++)
      finish_flight(&flights[(turn + world_rank) % FLIGHTS], (turn + world_rank) % FLIGHTS);
    for (int i = 0; i < FLIGHTS; i++)
      free_flight(&flights[i]);
    rt_engine_close(&engine);
  }
}
