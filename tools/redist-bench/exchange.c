/* The table of exchanges, and the library's two ways to run one. */
#include "exchange.h"

#include <string.h>

#define HALO(name, extent, fields, split_dim, has_all_faces)                                       \
  {name, bench_prepare_halo, extent, fields, split_dim, has_all_faces, false}
#define GHOSTS(name, points, fields, adds_back)                                                    \
  {name, bench_prepare_ghosts, points, fields, 0, false, adds_back}

const bench_exchange bench_exchanges[] = {HALO("halo-32", 32, 1, 0, true),
                                          HALO("halo-32x5", 32, 5, 0, true),
                                          HALO("halo-64", 64, 1, 0, true),
                                          HALO("halo-64x5", 64, 5, 0, true),
                                          HALO("halo-128", 128, 1, 0, true),
                                          HALO("faces-outer", 64, 1, 0, false),
                                          HALO("faces-outerx5", 64, 5, 0, false),
                                          HALO("faces-inner", 64, 1, 2, false),
                                          HALO("faces-innerx5", 64, 5, 2, false),
                                          GHOSTS("ghosts-10k", 10000, 1, false),
                                          GHOSTS("ghosts-100k", 100000, 1, false),
                                          GHOSTS("ghosts-100kx3", 100000, 3, false),
                                          GHOSTS("ghosts-1m", 1000000, 1, false),
                                          GHOSTS("ghosts-100k-back", 100000, 1, true),
                                          {0}};

bool bench_wants_exchange(redist_arena *arena, const bench_options *options, const char *name) {
  return !options->custom.from && bench_matches(arena, options->suites, "library") &&
         bench_matches(arena, options->cases, name);
}

static void run(void *state) {
  const bench_arrays *arrays = state;
  redist_error error;
  if (redist_move_run_arrays(arrays->move, arrays->sources, arrays->targets, &error))
    bench_require(false, "%s", error.message);
}

static void start_and_wait(void *state) {
  const bench_arrays *arrays = state;
  redist_error error;
  if (redist_move_start_arrays(arrays->move, arrays->sources, arrays->targets, &error) ||
      redist_move_wait(arrays->move, &error))
    bench_require(false, "%s", error.message);
}

static void verify(const bench_arrays *arrays, const bench_contender *contender, const char *name) {
  size_t bytes = (size_t)arrays->cell_count * sizeof *arrays->cells;
  memcpy(arrays->cells, arrays->before, bytes);
  contender->run(contender->state);
  bench_require(!memcmp((char *)arrays->cells, (const char *)arrays->after, bytes),
                "%s gave a wrong result in %s", contender->name, name);
}

json_t *bench_run_exchange(redist_arena *arena, const bench_options *options,
                           const bench_exchange *exchange) {
  bench_arrays arrays = {.arena = arena};
  exchange->prepare(exchange, &arrays);
  const bench_contender all[] = {{.name = "run", .state = &arrays, .run = run},
                                 {.name = "start", .state = &arrays, .run = start_and_wait},
                                 arrays.peer};
  bench_contender chosen[RD_COUNT(all)];
  int64_t bytes = arrays.cell_count * (int64_t)sizeof *arrays.cells;
  int count = 0;
  for (size_t i = 0; i < RD_COUNT(all); i++) {
    if (!all[i].run || (i > 0 && !bench_matches(arena, options->methods, all[i].name)))
      continue;
    chosen[count] = all[i];
    chosen[count].input = (char *)arrays.cells;
    chosen[count].input_bytes = options->unchanged ? 0 : bytes;
    chosen[count].is_written_untimed = true;
    verify(&arrays, &chosen[count++], exchange->name);
  }
  json_t *times = bench_time(arena, chosen, count, options->samples);
  for (int i = 0; i < count; i++)
    verify(&arrays, &chosen[i], exchange->name);
  if (arrays.peer.finish)
    arrays.peer.finish(arrays.peer.state);
  redist_move_destroy(arrays.move);
  return json_pack("{ss si sI so}", "name", exchange->name, "ranks", 2, "array_bytes",
                   2 * (json_int_t)bytes, "seconds", times);
}
