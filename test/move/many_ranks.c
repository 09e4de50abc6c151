/* Set-up as one of 65,536 ranks does it. The process is alone, and its MPI calls answer for the
 * others. Work that is quadratic in the ranks would take minutes. It prints its times. */
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "harness.h"
#include "redist/notation.h"
#include "runtime/program/context.h"
#include "runtime/steps/exchange.h"

enum { SIDE = 256, RANKS = SIDE * SIDE, MOST_WORDS = 64 };

static int played_rank, peers;

/* What ranks 0, 1 and SIDE give to the gathering. With equal blocks, the others' follow. */
static int64_t samples[3][MOST_WORDS], *sample;

/* Implementations name the parameters differently. */
/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
int MPI_Comm_size(MPI_Comm comm, int *size) {
  (void)comm;
  *size = RANKS;
  return MPI_SUCCESS;
}

int MPI_Comm_rank(MPI_Comm comm, int *rank) {
  (void)comm;
  *rank = played_rank;
  return MPI_SUCCESS;
}

int MPI_Bcast(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm) {
  (void)buffer, (void)count, (void)type, (void)root, (void)comm;
  return MPI_SUCCESS;
}

int MPI_Allgather(const void *from, int sent, MPI_Datatype sent_type, void *to, int count,
                  MPI_Datatype type, MPI_Comm comm) {
  (void)sent, (void)sent_type, (void)comm;
  require(from == MPI_IN_PLACE && type == MPI_INT64_T && count <= MOST_WORDS,
          "a gathering of %d items a rank", count);
  int64_t *words = to;
  if (sample) {
    memcpy(sample, words + (int64_t)played_rank * count, (size_t)count * sizeof *words);
    return MPI_ERR_OTHER;
  }
  for (int rank = 0; rank < RANKS; rank++)
    for (int i = 0; i < count; i++)
      *words++ = samples[0][i] + rank % SIDE * (samples[1][i] - samples[0][i]) +
                 rank / SIDE * (samples[2][i] - samples[0][i]);
  return MPI_SUCCESS;
}

/* Each peer asks this rank for what this rank asks of it. */
int MPI_Alltoall(const void *from, int sent, MPI_Datatype sent_type, void *to, int count,
                 MPI_Datatype type, MPI_Comm comm) {
  (void)sent, (void)sent_type, (void)comm;
  require(type == MPI_INT64_T && count == 1, "%d items go to every rank", count);
  memcpy(to, from, RANKS * sizeof(int64_t));
  return MPI_SUCCESS;
}

int MPI_Alltoallv(const void *from, const int *sent, const int *sent_at, MPI_Datatype sent_type,
                  void *to, const int *counts, const int *at, MPI_Datatype type, MPI_Comm comm) {
  (void)sent, (void)sent_at, (void)sent_type, (void)type, (void)comm;
  memcpy(to, from, (size_t)(at[RANKS - 1] + counts[RANKS - 1]) * sizeof(int64_t));
  peers = 0;
  for (int rank = 0; rank < RANKS; rank++)
    peers += counts[rank] > 0;
  return MPI_SUCCESS;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

typedef enum { SLABS, PENCILS, HALO } pattern;

static redist_status create(pattern pattern, int rank, redist_move **move) {
  int64_t row = rank / SIDE, column = rank % SIDE;
  const int64_t shapes[][3] = {{RANKS, RANKS, 1}, {2048, 2048, 2048}, {2048, 2048, 16}};
  const int64_t boxes[][2][3][2] = {
      {{{rank, 1}, {0, RANKS}, {0, 1}}, {{0, RANKS}, {rank, 1}, {0, 1}}},
      {{{8 * row, 8}, {8 * column, 8}, {0, 2048}}, {{8 * row, 8}, {0, 2048}, {8 * column, 8}}},
      {{{8 * row, 8}, {8 * column, 8}, {0, 16}},
       {{8 * row - 1, 10}, {8 * column - 1, 10}, {-1, 18}}}};
  redist_indices indices[2][3];
  redist_side sides[2];
  for (int end = 0; end < 2; end++) {
    for (int d = 0; d < 3; d++) {
      const int64_t *box = boxes[pattern][end][d];
      indices[end][d] = (redist_indices){.first = box[0], .count = box[1], .periodic = true};
    }
    sides[end] = (redist_side){.dim_count = 3, .shape = shapes[pattern], .indices = indices[end]};
  }
  played_rank = rank;
  return redist_move_create(MPI_COMM_SELF, &sides[0], &sides[1], "f64", move, &last_error);
}

static void report(const char *name, clock_t start) {
  printf("%s: %.2f s of CPU\n", name, (double)(clock() - start) / CLOCKS_PER_SEC);
}

static void set_up_move(const char *name, pattern pattern, int expected_peers) {
  redist_move *move;
  for (int i = 0; i < 3; i++) {
    sample = samples[i];
    require(create(pattern, i == 2 ? SIDE : i, &move) == REDIST_MPI_FAILURE, "took no sample");
  }
  sample = NULL;
  clock_t start = clock();
  succeed(create(pattern, 12345, &move));
  report(name, start);
  require(peers == expected_peers, "%s: takes from %d ranks", name, peers);
  redist_move_destroy(move);
}

/* As f_create does. A rank takes one cell from each source block. */
static void set_up_step(const char *name, const char *from, const char *to, int64_t blocks) {
  redist_arena *arena = redist_arena_create();
  const redist_layout *parsed[2];
  const redist_element *element;
  succeed(redist_layout_parse(arena, from, strlen(from), NULL, &parsed[0], &last_error));
  succeed(redist_layout_parse(arena, to, strlen(to), NULL, &parsed[1], &last_error));
  succeed(redist_element_parse(arena, "f32", 3, &element, &last_error));
  const redist_layout layouts[] = {*parsed[0], *parsed[1]};
  rt_step step = {.method = rt_exchange_method, .from = 0, .to = 1, .element = element};
  rt_program program = {.layout_count = 2, .layouts = layouts, .step_count = 1, .steps = &step};
  rt_context *context;
  clock_t start = clock();
  require(rt_create(MPI_COMM_SELF, &program, NULL, RT_OK, &context) == RT_OK, "%s failed", name);
  report(name, start);
  const rt_transfer *transfer = context->tasks->phases[0];
  require(transfer->remote[RT_TO].count + transfer->local.count == blocks,
          "%s: takes from %d ranks", name, transfer->remote[RT_TO].count);
  rt_destroy(context);
  redist_arena_destroy(arena);
}

int main(int argc, char **argv) {
  harness_begin(&argc, &argv);
  choose_transport(1);
  set_up_move("slabs", SLABS, RANKS);
  set_up_move("pencils", PENCILS, SIDE);
  set_up_move("halo", HALO, 9);
  set_up_step("replicas to cyclic", "[2147483648{x}] mesh(x=32768, y=2)",
              "[2147483648{x,y} cyclic(1)] mesh(x=32768, y=2)", RANKS / 2);
  set_up_step("many replicas to cyclic", "[16777216{x}] mesh(x=256, y=256)",
              "[16777216{x,y} cyclic(1)] mesh(x=256, y=256)", SIDE);
  return harness_end();
}
