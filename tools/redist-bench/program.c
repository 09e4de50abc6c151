/* Times a program's generated code, taking turns with XLA in a child of rank 0. */
#include "program.h"

#include <dlfcn.h>
#include <math.h>
#include <mpi.h>
#include <unistd.h>

#include "method.h"
#include "support/files.h"
#include "support/process.h"

const char *const bench_programs[] = {
    "mlp", "transformer", "gradient", "attention", "recurrence", "convolution", "jacobi", "waves",
    "fft", "nearest",     "walks",    "softmax",   "sort",       "embedding",   NULL};

bool bench_wants_program(redist_arena *arena, const bench_options *options, const char *name) {
  return !options->custom.from && bench_matches(arena, options->suites, "programs") &&
         bench_matches(arena, options->cases, name);
}

/* The ranks sleep meanwhile, so that XLA has the cores to itself. */
static void run_xla(void *state) {
  const rd_process *xla = state;
  MPI_Request barrier;
  if (bench_rank() == 0)
    bench_require(fputc('\n', xla->input) != EOF && !fflush(xla->input) &&
                      fgetc(xla->output) == '\n',
                  "XLA has stopped");
  MPI_Ibarrier(MPI_COMM_WORLD, &barrier);
  for (int done; MPI_Test(&barrier, &done, MPI_STATUS_IGNORE), !done;)
    usleep(bench_rank() == 0 ? 0 : 500);
}

/* The error must be small beside the largest value: the two sum in different orders. */
static bool is_close(const float *found, const float *expected, size_t count) {
  float largest = 0;
  for (size_t i = 0; i < count; i++)
    largest = fmaxf(largest, fabsf(expected[i]));
  for (size_t i = 0; i < count; i++)
    if (!(fabsf(found[i] - expected[i]) <= 1e-4F * largest))
      return false;
  return true;
}

json_t *bench_run_program(redist_arena *arena, const bench_options *options, const char *name) {
  redist_error error = {0};
  RD_VECTOR(char *) tiles = {0};
  rd_text last = {0};
  for (;;) {
    const char *path =
        rd_format(arena, "%s/%s.%d.%d", options->keep, name, tiles.count, bench_rank());
    if (tiles.count > 0 && access(path, F_OK) != 0)
      break;
    last = (rd_text){.arena = arena};
    bench_require(rd_file_read(path, &last, &error) == REDIST_OK, "%s", error.message);
    RD_PUSH(arena, &tiles, last.data);
  }
  char *result = tiles.items[tiles.count - 1] = RD_NEW(arena, char, last.length);
  void *library = dlopen(rd_format(arena, "%s/%s.so", options->keep, name), RTLD_NOW);
  bench_require(library != NULL, "cannot load %s.so", name);

  rd_process xla = {0};
  const char *command[] = {options->python,
                           rd_format(arena, "%s/xla_peer.py", options->keep),
                           "serve",
                           options->keep,
                           name,
                           NULL};
  bench_contender contenders[] = {
      bench_prepare_function(arena, library, "main", "auto", tiles.items),
      {.name = "xla", .state = &xla, .run = run_xla}};
  contenders[0].name = "redist";
  if (bench_rank() == 0)
    bench_require(rd_process_start(command, &xla, &error) == REDIST_OK, "%s", error.message);
  run_xla(&xla);
  json_t *seconds = bench_time(arena, contenders, RD_COUNT(contenders), options->samples);
  bench_require(is_close((float *)result, (float *)last.data, last.length / sizeof(float)),
                "the result of %s differs from XLA's", name);
  contenders[0].finish(contenders[0].state);
  if (bench_rank() == 0)
    bench_require(rd_process_finish(&xla, &error) == REDIST_OK, "%s", error.message);
  return json_pack("{ss si so}", "name", name, "ranks", 2, "seconds", seconds);
}
