/* Runs a suite's cases one after another, each with the memory of the last given back. */
#include "worker.h"

#include <dlfcn.h>
#include <mpi.h>
#include <string.h>

#include "calibrate.h"
#include "exchange.h"
#include "program.h"
#include "timing.h"
#include "trial.h"

static void run_trials(redist_arena *arena, const bench_options *options,
                       const bench_problems *problems) {
  int ranks;
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  void *library = dlopen(rd_format(arena, "%s/cases.so", options->keep), RTLD_NOW);
  bench_require(library != NULL, "cannot load cases.so");
  for (int i = 0; i < problems->count; i++) {
    rd_mark mark = rd_arena_mark(arena);
    if (problems->items[i].ranks == ranks)
      bench_report(bench_run_trial(arena, options, library, &problems->items[i]));
    rd_arena_release(arena, mark);
  }
}

static void run_exchanges(redist_arena *arena, const bench_options *options) {
  for (const bench_exchange *exchange = bench_exchanges; exchange->name; exchange++) {
    rd_mark mark = rd_arena_mark(arena);
    if (bench_wants_exchange(arena, options, exchange->name))
      bench_report(bench_run_exchange(arena, options, exchange));
    rd_arena_release(arena, mark);
  }
  bench_finish_petsc();
}

redist_status bench_work(redist_arena *arena, const bench_options *options, redist_error *error) {
  bench_problems problems;
  RD_TRY(bench_select(arena, options, options->worker, &problems, error));
  MPI_Init(NULL, NULL);
  if (!strcmp(options->worker, "calibration")) {
    bench_report(bench_measure_path(arena, options));
  } else if (!strcmp(options->worker, "library")) {
    run_exchanges(arena, options);
  } else if (!strcmp(options->worker, "programs")) {
    for (const char *const *name = bench_programs; *name; name++)
      if (bench_wants_program(arena, options, *name))
        bench_report(bench_run_program(arena, options, *name));
  } else {
    run_trials(arena, options, &problems);
  }
  MPI_Finalize();
  return REDIST_OK;
}
