/* The ways to perform a change of layout. */
#ifndef BENCH_METHOD_H
#define BENCH_METHOD_H

#include "share.h"
#include "timing.h"

/* One rank's view of a case. */
typedef struct {
  redist_arena *arena;
  const bench_problem *problem;
  void *library; /* The generated functions and the packers. */
  int rank;
  char *tiles[2]; /* Indexed, as the next two are, by BENCH_SOURCE and BENCH_RESULT. */
  int64_t tile_bytes[2];
  bench_share *shares[2]; /* To each rank, and from each; NULL if the case is transposed. */
  const char *expected;
  char *buffers[2]; /* For packed data; made by the first peer that wants them. */
} bench_trial;

/* Collective. Does all set-up. A contender with no `run` cannot do this case. */
typedef bench_contender bench_prepare(bench_trial *trial);

typedef enum { BENCH_LIMIT, BENCH_OURS, BENCH_PEER } bench_role;

typedef struct {
  const char *name;
  bench_role role;
  bool needs_shared_memory;
  bench_prepare *prepare; /* NULL for a method of exchanges or of whole programs. */
  const char *library;    /* One that it needs, and that may not be installed. */
  const char *rival;      /* What the summary holds ours against, or NULL for the best peer. */
} bench_method;

/* Ends with a NULL name. */
extern const bench_method bench_methods[];

bench_prepare bench_prepare_own, bench_prepare_shared, bench_prepare_messages,
    bench_prepare_datatypes, bench_prepare_alltoallw, bench_prepare_pack, bench_prepare_alltoall,
    bench_prepare_library, bench_prepare_drop_in, bench_prepare_missed, bench_prepare_gemr2d,
    bench_prepare_fftw;

#define BENCH_SCALAPACK "libscalapack-openmpi.so.2.2"
#define BENCH_PETSC "libpetsc_real.so.3.18"
#define BENCH_FFTW "libfftw3_mpi.so.3"
#define BENCH_FFTW_FLOAT "libfftw3f_mpi.so.3"

/* A generated function, on the caller's own tiles. */
bench_contender bench_prepare_function(redist_arena *arena, void *library, const char *function,
                                       const char *transport, char **tiles);

#endif
