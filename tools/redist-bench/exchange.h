/* What applications call the library for, on 2 ranks: halos, and the ghosts of unstructured meshes.
 */
#ifndef BENCH_EXCHANGE_H
#define BENCH_EXCHANGE_H

#include "options.h"
#include "redist/move.h"
#include "timing.h"

enum { BENCH_MOST_FIELDS = 5 };

typedef struct bench_exchange bench_exchange;

/* One rank's arrays of doubles, and the ways to exchange them. */
typedef struct {
  redist_arena *arena;
  double *cells; /* All its arrays, one after another. */
  int64_t cell_count;
  const double *before, *after; /* What `cells` holds around one run. */
  redist_move *move;
  const void *sources[BENCH_MOST_FIELDS];
  void *targets[BENCH_MOST_FIELDS];
  bench_contender peer; /* Without a `run` if it is not installed. */
} bench_arrays;

struct bench_exchange {
  const char *name;
  void (*prepare)(const bench_exchange *exchange, bench_arrays *arrays); /* Collective. */
  int64_t extent;     /* Of a rank's cube, or the points that it owns. */
  int fields;         /* Arrays for a halo, and numbers a point for ghosts. */
  int split_dim;      /* Of a halo. */
  bool has_all_faces; /* Whether a halo goes round the other dimensions too. */
  bool adds_back;     /* Whether ghosts are added to their owners. */
};

/* Ends with a NULL name. */
extern const bench_exchange bench_exchanges[];

void bench_prepare_halo(const bench_exchange *exchange, bench_arrays *arrays);
void bench_prepare_ghosts(const bench_exchange *exchange, bench_arrays *arrays);
/* Before MPI_Finalize. */
void bench_finish_petsc(void);

bool bench_wants_exchange(redist_arena *arena, const bench_options *options, const char *name);
/* Collective. Checks each method, times them, and checks them again. */
json_t *bench_run_exchange(redist_arena *arena, const bench_options *options,
                           const bench_exchange *exchange);

#endif
