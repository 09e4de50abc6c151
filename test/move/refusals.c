/* Whatever is wrong on one rank, all get the same status and message, and nothing is left behind.
 * For three ranks, with the name of a file to write. */
#include <string.h>

#include "../runtime/faults.h"
#include "harness.h"

static bool spoils_views;

/* MPI itself raises the error, so that it goes to the handler that MPI chooses. */
/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
int MPI_Type_create_hindexed(int count, const int *lengths, const MPI_Aint *offsets,
                             MPI_Datatype item, MPI_Datatype *type) {
  return PMPI_Type_create_hindexed(spoils_views ? -1 : count, lengths, offsets, item, type);
}

/* A move of 12 x 4 cells from rows to a list of rows, which each test spoils in its own way. */
typedef struct {
  int64_t shapes[2][2], rows[3], strides[2];
  redist_indices indices[2][2];
  redist_side sides[2];
  redist_array array;
  redist_move_options options;
} request;

static void reset(request *self) {
  *self = (request){.shapes = {{12, 4}, {12, 4}},
                    .rows = {11 - world_rank, 5, world_rank},
                    .strides = {32, 8},
                    .indices = {{{.count = 4, .first = 4 * (int64_t)world_rank}, {.count = 4}},
                                {{.count = 3, .list = self->rows}, {.count = 4}}},
                    .array = {.element = "f64", .target = {.strides = self->strides}}};
  for (int end = 0; end < 2; end++)
    self->sides[end] =
        (redist_side){.dim_count = 2, .shape = self->shapes[end], .indices = self->indices[end]};
}

static redist_status create(const request *self, redist_move **move) {
  return redist_move_create_arrays(MPI_COMM_WORLD, &self->sides[0], &self->sides[1], 1,
                                   &self->array, &self->options, move, &last_error);
}

static void require_agreement(redist_status status, fault_state before) {
  redist_error first = last_error;
  first.status = status;
  MPI_Bcast(&first, sizeof first, MPI_BYTE, 0, MPI_COMM_WORLD);
  require(status == first.status &&
              (status == REDIST_OK || strcmp(first.message, last_error.message) == 0),
          "'%s' here, but '%s' on rank 0", last_error.message, first.message);
  require(faults.live_blocks == before.live_blocks && faults.live_mappings == before.live_mappings,
          "a leak after '%s'", last_error.message);
}

static void require_refusal(redist_status status, fault_state before, const char *words) {
  require(status != REDIST_OK && status == last_error.status && strstr(last_error.message, words),
          "expected '%s', but got status %d, '%s'", words, status, last_error.message);
  require_agreement(status, before);
}

/* Gives the message for one rank's mistake, or NULL after the last. */
static const char *spoil(request *self, int mistake) {
  switch (mistake) {
  case 0:
    self->indices[0][0] = (redist_indices){.count = 2, .first = 6};
    return "rank 0: the target needs index [5, 0], which no rank holds";
  case 1:
    self->indices[0][1].count = 3;
    return "rank 0: the target needs index [5, 3], which no rank holds";
  case 2:
    self->rows[1] = 12;
    return "rank 1: index 12 of the target is out of range";
  case 3:
    self->indices[0][1].first = -1;
    return "rank 1: index -1 of the source is out of range";
  case 4:
    self->rows[2] = INT64_MAX;
    return "rank 1: index 9223372036854775807 of the target";
  case 5:
    self->shapes[0][0] = self->shapes[1][0] = 13;
    return "rank 1: the shape is [13, 4] here, and [12, 4] on rank 0";
  case 6:
    self->shapes[1][1] = 5;
    return "rank 1: the source has the shape [12, 4], and the target [12, 5]";
  case 7:
    self->array.element = "i64";
    return "rank 1: the arrays, or their elements, are not those of rank 0";
  case 8:
    self->array.element = "double";
    return "rank 1: the element: ";
  case 9:
    self->sides[0] = (redist_side){.notation = "[12{x}, 4] mesh(x=4)"};
    return "rank 1: the mesh of the source needs 4 ranks, and the communicator has 3";
  case 10:
    self->sides[1] = (redist_side){.notation = "[12{y}, 4] mesh(x=3)"};
    return "rank 1: the layout of the target: ";
  case 11:
    self->strides[1] = 4;
    return "rank 1: the target has a stride of 4 bytes along dimension 1";
  case 12:
    self->strides[0] = INT64_MIN;
    return "rank 1: the target spans more than 2^61 bytes";
  case 13:
    self->indices[1][1].count = -1;
    return "rank 1: dimension 1 of the target has a negative count";
  case 14:
    self->options.failure = "no input";
    return "rank 1: no input";
  case 15:
    self->options.reserved[3] = 1;
    return "rank 1: the options have a reserved member that is not 0";
  default:
    return NULL;
  }
}

static void bad_descriptions(redist_network *network) {
  request self, spoilt;
  for (int mistake = 0;; mistake++) {
    reset(&self);
    reset(&spoilt);
    const char *words = spoil(world_rank == 1 ? &self : &spoilt, mistake);
    if (!words)
      return;
    self.options.network = network;
    fault_state before = faults;
    redist_move *move = (redist_move *)&self;
    require_refusal(create(&self, &move), before, words);
    require(!move, "a move was given with '%s'", words);
  }
}

static void bad_reverses_and_runs(void) {
  request self;
  reset(&self);
  redist_move *move, *reverse;
  succeed(create(&self, &move));
  fault_state before = faults;
  require_refusal(redist_move_reverse(move, REDIST_XOR, REDIST_ALL_CELLS, &reverse, &last_error),
                  before, "the reduction 'xor' has no meaning for the move's elements");
  require_refusal(redist_move_reverse(move, world_rank == 2 ? REDIST_MAX : REDIST_SUM,
                                      REDIST_ALL_CELLS, &reverse, &last_error),
                  before, "rank 2: the reduction, or the choice of cells, is not that of rank 0");
  void *tile;
  require_refusal(redist_move_shared_tile(move, world_rank == 2, REDIST_SOURCE, &tile, &last_error),
                  before, "every rank must ask for the same end");
  double a[16] = {0}, b[12];
  require(redist_move_run(move, a, NULL, NULL) == REDIST_INVALID, "ran without a target");
  succeed(redist_move_start(move, a, b, &last_error));
  require(redist_move_start(move, a, b, NULL) == REDIST_INVALID, "started twice");
  redist_move_destroy(move);
}

/* Unlike a sum, a maximum looks at its element's description while it runs. */
static void reverse_outlives_move(void) {
  request self;
  reset(&self);
  redist_move *move, *reverse;
  succeed(create(&self, &move));
  succeed(redist_move_reverse(move, REDIST_MAX, REDIST_ALL_CELLS, &reverse, &last_error));
  redist_move_destroy(move);
  double a[16] = {0}, b[12] = {[4] = 7 - world_rank};
  succeed(redist_move_run(reverse, b, a, &last_error));
  require(a[4] == (world_rank == 1 ? 7 : 0), "the maximum is %g", a[4]);
  redist_move_destroy(reverse);
}

static void failed_file_view(const char *path) {
  redist_side side = {.notation = "[6{x}] mesh(x=3)"};
  redist_array array = {.element = "f64"};
  double tile[2] = {1, 2};
  succeed(redist_npy_write(MPI_COMM_WORLD, path, &side, &array, tile, &last_error));
  fault_state before = faults;
  spoils_views = world_rank == 1;
  require_refusal(redist_npy_write(MPI_COMM_WORLD, path, &side, &array, tile, &last_error), before,
                  "cannot write");
  require_refusal(redist_npy_read(MPI_COMM_WORLD, path, &side, &array, tile, &last_error), before,
                  "cannot read");
  spoils_views = false;
}

static void fail_each_allocation(const request *self, bool reverses) {
  for (int64_t nth = 1, struck = 1; struck; nth++) {
    fault_state before = faults;
    redist_move *move, *reverse = NULL;
    faults.allocation_countdown = world_rank == 1 ? nth : 0;
    redist_status status = create(self, &move);
    if (status == REDIST_OK && reverses)
      status = redist_move_reverse(move, REDIST_SUM, REDIST_ALL_CELLS, &reverse, &last_error);
    struck = faults.allocation_countdown == 0;
    faults.allocation_countdown = 0;
    redist_move_destroy(reverse);
    redist_move_destroy(move);
    MPI_Bcast(&struck, 1, MPI_INT64_T, 1, MPI_COMM_WORLD);
    require(status == (struck ? REDIST_NO_MEMORY : REDIST_OK), "allocation %d gave status %d",
            (int)nth, status);
    require_agreement(status, before);
  }
}

int main(int argc, char **argv) {
  harness_begin(&argc, &argv);
  redist_network *network;
  succeed(redist_network_create(MPI_COMM_WORLD, &network, &last_error));
  bad_descriptions(network);
  redist_network_destroy(network);
  bad_descriptions(NULL);
  bad_reverses_and_runs();
  reverse_outlives_move();
  failed_file_view(argv[1]);
  choose_transport(3);
  request self;
  reset(&self);
  fail_each_allocation(&self, true);
  self.sides[0] = (redist_side){.notation = "[12, 4] mesh(x=3) partial(x: sum)"};
  fail_each_allocation(&self, false);
  return harness_end();
}
