/* The table of methods, in the order of the report's columns. */
#include "method.h"

#include <string.h>

static void copy_result(void *state) {
  bench_trial *trial = state;
  memcpy(trial->tiles[BENCH_RESULT], trial->expected, (size_t)trial->tile_bytes[BENCH_RESULT]);
}

static bench_contender prepare_memcpy(bench_trial *trial) {
  return (bench_contender){.state = trial, .run = copy_result};
}

const bench_method bench_methods[] = {
    {"memcpy", BENCH_LIMIT, false, prepare_memcpy, NULL, NULL},
    {"redist", BENCH_OURS, true, bench_prepare_own, NULL, NULL},
    {"shared", BENCH_OURS, true, bench_prepare_shared, NULL, NULL},
    {"mpi", BENCH_OURS, false, bench_prepare_messages, NULL, NULL},
    {"datatype", BENCH_OURS, false, bench_prepare_datatypes, NULL, NULL},
    {"library", BENCH_OURS, true, bench_prepare_library, NULL, "redist"},
    {"drop-in", BENCH_OURS, true, bench_prepare_drop_in, BENCH_SCALAPACK, "gemr2d"},
    {"missed", BENCH_OURS, true, bench_prepare_missed, BENCH_SCALAPACK, "gemr2d"},
    {"run", BENCH_OURS, true, NULL, NULL, NULL},
    {"start", BENCH_OURS, true, NULL, NULL, NULL},
    {"alltoallw", BENCH_PEER, false, bench_prepare_alltoallw, NULL, NULL},
    {"pack", BENCH_PEER, false, bench_prepare_pack, NULL, NULL},
    {"alltoall", BENCH_PEER, false, bench_prepare_alltoall, NULL, NULL},
    {"gemr2d", BENCH_PEER, false, bench_prepare_gemr2d, BENCH_SCALAPACK, NULL},
    {"fftw", BENCH_PEER, false, bench_prepare_fftw, BENCH_FFTW, NULL},
    {"isend", BENCH_PEER, false, NULL, NULL, NULL},
    {"petsc", BENCH_PEER, false, NULL, BENCH_PETSC, NULL},
    {"xla", BENCH_PEER, false, NULL, NULL, NULL},
    {0}};
