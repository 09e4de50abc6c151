/* What a move touches, holds and sends. For four ranks. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "harness.h"

static int64_t messages, collected_words;

/* Implementations name the parameters differently. */
/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
int MPI_Isend(const void *buffer, int count, MPI_Datatype type, int peer, int tag, MPI_Comm comm,
              MPI_Request *request) {
  messages++;
  return PMPI_Isend(buffer, count, type, peer, tag, comm, request);
}

int MPI_Allgather(const void *from, int sent, MPI_Datatype sent_type, void *to, int count,
                  MPI_Datatype type, MPI_Comm comm) {
  int size;
  MPI_Comm_size(comm, &size);
  collected_words += (int64_t)count * size;
  return PMPI_Allgather(from, sent, sent_type, to, count, type, comm);
}

int MPI_Alltoallv(const void *from, const int *sent, const int *sent_at, MPI_Datatype sent_type,
                  void *to, const int *counts, const int *at, MPI_Datatype type, MPI_Comm comm) {
  int size;
  MPI_Comm_size(comm, &size);
  for (int rank = 0; rank < size; rank++)
    collected_words += counts[rank];
  return PMPI_Alltoallv(from, sent, sent_at, sent_type, to, counts, at, type, comm);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

static redist_move *create(const char *from, const char *to, bool column_major, int count,
                           const redist_array *arrays) {
  redist_move *move;
  succeed(redist_move_create_arrays(MPI_COMM_WORLD, &(redist_side){.notation = from},
                                    &(redist_side){.notation = to, .column_major = column_major},
                                    count, arrays, NULL, &move, &last_error));
  return move;
}

/* Each row is a page. The rows that neighbours need are read-only, and the others unreadable. */
static void halo_touches_only_the_halo(bool blocks) {
  int64_t page = sysconf(_SC_PAGESIZE);
  char from[80], to[80];
  snprintf(from, sizeof from, "[32{x}, %d] mesh(x=4)", (int)page);
  snprintf(to, sizeof to, "[32{x} halo(1) periodic, %d] mesh(x=4)", (int)page);
  redist_move *move = create(from, to, false, 1, &(redist_array){.element = "i8"});
  char *tile = mmap(NULL, 10 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  for (int row = 1; row <= 8; row++)
    memset(tile + row * page, 8 * world_rank + row - 1, (size_t)page);
  require(!mprotect(tile + page, 8 * page, PROT_READ) &&
              !mprotect(tile + 2 * page, 6 * page, PROT_NONE),
          "mprotect failed");
  succeed((blocks ? redist_move_run : redist_move_start)(move, tile + page, tile, &last_error));
  redist_move_destroy(move);
  require(tile[0] == (8 * world_rank + 31) % 32 && tile[10 * page - 1] == (8 * world_rank + 8) % 32,
          "the halo is wrong");
  munmap(tile, 10 * page);
}

enum { PADDED_CELLS = 512 };

typedef struct {
  volatile unsigned char bytes[8 * PADDED_CELLS];
  int64_t stride;
  atomic_int sweeps, stops;
} padded_tile;

static void *count_in_padding(void *state) {
  padded_tile *tile = state;
  for (; !tile->stops; tile->sweeps++)
    for (int64_t cell = 1; cell <= PADDED_CELLS; cell++)
      tile->bytes[cell * tile->stride - 1]++;
  return NULL;
}

/* A copy that read the padding and wrote it back would lose some of another thread's counts. */
static void padding_is_not_rewritten(int64_t size) {
  padded_tile tile = {.stride = 2 * size};
  redist_side side = {.notation = "[512] mesh()"};
  redist_array array = {.element_size = size, .target = {.strides = &tile.stride}};
  redist_move *move;
  succeed(
      redist_move_create_arrays(MPI_COMM_SELF, &side, &side, 1, &array, NULL, &move, &last_error));
  pthread_t thread;
  require(pthread_create(&thread, NULL, count_in_padding, &tile) == 0, "cannot start a thread");
  for (int32_t source[PADDED_CELLS] = {0}; tile.sweeps < 10000;)
    succeed(redist_move_run(move, source, (void *)tile.bytes, &last_error));
  tile.stops = 1;
  pthread_join(thread, NULL);
  redist_move_destroy(move);
  for (int64_t cell = 1; cell <= PADDED_CELLS; cell++)
    require(tile.bytes[cell * tile.stride - 1] == tile.sweeps % 256, "the padding was rewritten");
}

/* Rings are shared memory, and so are not counted. */
static int64_t private_bytes(void) {
  char line[256];
  int64_t kilobytes = 0;
  FILE *status = fopen("/proc/self/status", "r");
  while (status && fgets(line, sizeof line, status))
    if (strncmp(line, "RssAnon:", 8) == 0)
      kilobytes = strtol(line + 8, NULL, 10);
  require(status && fclose(status) == 0 && kilobytes > 0, "cannot read the memory in use");
  return kilobytes << 10;
}

static void transpose_in_place(bool column_major, bool measures) {
  const int64_t rows = 2412, columns = 3604, height = rows / 4, width = columns / 4;
  int32_t *tile = malloc(height * columns * sizeof *tile);
  for (int64_t cell = 0; cell < height * columns; cell++)
    tile[cell] = (int32_t)(world_rank * height * columns + cell);
  int64_t before = private_bytes();
  redist_move *move = create("[2412{x}, 3604] mesh(x=4)", "[2412, 3604{x}] mesh(x=4)", column_major,
                             1, &(redist_array){.element = "i32"});
  succeed(redist_move_run(move, tile, tile, &last_error));
  int64_t taken = private_bytes() - before;
  redist_move_destroy(move);
  require(!measures || 10 * taken <= height * columns * 4, "took %d bytes", (int)taken);
  int64_t wrong = 0;
  for (int64_t i = 0; i < rows; i++)
    for (int64_t j = 0; j < width; j++)
      wrong +=
          tile[column_major ? j * rows + i : i * width + j] != i * columns + world_rank * width + j;
  require(wrong == 0, "%d cells of the transpose are wrong", (int)wrong);
  free(tile);
}

static void one_message_for_each_peer(void) {
  const redist_array arrays[] = {{.element = "i8"}, {.element = "f64"}, {.element = "f32"}};
  double tiles[2][3][36] = {{{0}}};
  redist_move *move =
      create("[8{x}, 8{y}] mesh(x=2, y=2)",
             "[8{x} halo(1) periodic, 8{y} halo(1) periodic] mesh(x=2, y=2)", false, 3, arrays);
  messages = 0;
  succeed(redist_move_run_arrays(move, (const void *[]){tiles[0][0], tiles[0][1], tiles[0][2]},
                                 (void *[]){tiles[1][0], tiles[1][1], tiles[1][2]}, &last_error));
  require(messages == 3, "sent %d messages to 3 peers", (int)messages);
  redist_move_destroy(move);
}

/* What a rank receives to set up a move between two scrambled lists of one length on each rank. */
static int64_t words_for_lists(MPI_Comm comm) {
  enum { COUNT = 2048 };
  int rank, size;
  MPI_Comm_rank(comm, &rank);
  MPI_Comm_size(comm, &size);
  int64_t shape = (int64_t)COUNT * size, lists[2][COUNT];
  redist_indices indices[2];
  redist_side sides[2];
  for (int end = 0; end < 2; end++) {
    for (int64_t i = 0; i < COUNT; i++) {
      int64_t cell = (int64_t)rank * COUNT + i;
      lists[end][i] = (2 * cell * cell + cell) * (end ? 77 : 5) % shape;
    }
    indices[end] = (redist_indices){.count = COUNT, .list = lists[end]};
    sides[end] = (redist_side){.dim_count = 1, .shape = &shape, .indices = &indices[end]};
  }
  redist_move *move;
  collected_words = 0;
  succeed(redist_move_create(comm, &sides[0], &sides[1], "f64", &move, &last_error));
  redist_move_destroy(move);
  return collected_words;
}

static void lists_are_not_gathered(void) {
  int64_t alone = words_for_lists(MPI_COMM_SELF), together = words_for_lists(MPI_COMM_WORLD);
  require(alone > 0 && together < alone + alone / 8, "%d words on one rank, and %d on four",
          (int)alone, (int)together);
}

/* A sanitizer's own memory would be counted, so that is measured only if there is an argument. */
int main(int argc, char **argv) {
  harness_begin(&argc, &argv);
  for (int transport = 0; transport < 3; transport++) {
    choose_transport(transport);
    halo_touches_only_the_halo(true);
    halo_touches_only_the_halo(false);
  }
  choose_transport(0);
  for (int64_t size = 1; size <= 4 && world_rank == 0; size *= 2)
    padding_is_not_rewritten(size);
  lists_are_not_gathered();
  transpose_in_place(false, argc > 1);
  transpose_in_place(true, argc > 1);
  choose_transport(1);
  one_message_for_each_peer();
  return harness_end();
}
