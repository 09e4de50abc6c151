/* The part of the benchmark that runs under mpirun. */
#ifndef BENCH_WORKER_H
#define BENCH_WORKER_H

#include "options.h"

/* Runs the cases of the suite `options->worker` that need this many ranks, and prints a line of
 * JSON for each. The suite "calibration" measures the machine. */
redist_status bench_work(redist_arena *arena, const bench_options *options, redist_error *error);

#endif
