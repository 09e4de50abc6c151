/* The library, on the change that generated code makes. */
#include <stdlib.h>

#include "method.h"
#include "redist/move.h"

typedef struct {
  redist_move *move;
  char **tiles;
} library_move;

static void run(void *state) {
  const library_move *self = state;
  redist_error error;
  if (redist_move_run(self->move, self->tiles[BENCH_SOURCE], self->tiles[BENCH_RESULT], &error))
    bench_require(false, "%s", error.message);
}

static void finish(void *state) {
  redist_move_destroy(((library_move *)state)->move);
}

bench_contender bench_prepare_library(bench_trial *trial) {
  const bench_problem *problem = trial->problem;
  if (problem->text.transposed)
    return (bench_contender){0};
  library_move *self = RD_NEW(trial->arena, library_move, 1);
  self->tiles = trial->tiles;
  redist_error error;
  setenv("REDIST_TRANSPORT", "auto", 1);
  if (redist_move_create(MPI_COMM_WORLD, &(redist_side){.layout = problem->from},
                         &(redist_side){.layout = problem->to}, problem->text.element, &self->move,
                         &error))
    bench_require(false, "%s", error.message);
  return (bench_contender){.state = self, .run = run, .finish = finish};
}
