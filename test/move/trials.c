/* Random moves against a reference that goes cell by cell: move-trials FIRST_SEED COUNT.
 * All tiles of a trial lie in one block of memory, of which every byte is checked. */
#include <stdlib.h>
#include <string.h>

#include "random_sides.h"

enum { MOST_ARRAYS = 3, AT_ONCE = 3, ALIGNMENT = 16 };

typedef enum { APART, OVERLAPPING, HALO, SHARED, PLACEMENTS } placement;

typedef struct {
  int seed, array_count;
  dice common, own; /* The second differs between ranks. */
  placement placement;
  bool reverses;
  drawn_side sides[2];
  redist_array arrays[MOST_ARRAYS];
  storage storages[MOST_ARRAYS][2];
  char *memory, *expected;
  int64_t bytes;
  void *tiles[2][MOST_ARRAYS];
  redist_move *move;
} trial;

static void draw_sides(trial *self) {
  static const int64_t most[][MOST_DIMS] = {{40, 12, 6}, {900, 200, 36}};
  drawn_side *source = &self->sides[REDIST_SOURCE], *target = &self->sides[REDIST_TARGET];
  dice *dice = &self->common;
  source->dim_count = 1 + (int)below(dice, MOST_DIMS);
  bool is_large = below(dice, 6) == 0;
  int64_t widths[MOST_DIMS];
  for (int d = 0; d < source->dim_count; d++) {
    source->shape[d] = 1 + below(dice, most[is_large][source->dim_count - 1]);
    widths[d] = below(dice, 4);
  }
  bool has_boxes = self->placement == HALO || below(dice, 2);
  (has_boxes ? draw_boxes : draw_scattered)(dice, source);
  *target = *source;
  if (self->placement == HALO) {
    widen(target, widths);
    return;
  }
  void (*const kinds[])(struct dice *, drawn_side *) = {draw_boxes, draw_scattered, draw_anything,
                                                        draw_anything};
  kinds[below(dice, 4)](dice, target);
  if (has_boxes && !self->reverses && below(dice, 2))
    widen(source, widths);
}

/* The elements that can be reduced come first. */
static void draw_arrays(trial *self) {
  static const struct {
    const char *name;
    int64_t size;
  } elements[] = {{"f64", 8}, {"complex<f64>", 16},        {"i8", 1},
                  {"f32", 4}, {"{a: f64[2], b: i16}", 24}, {NULL, 3}};
  self->array_count = below(&self->common, 2) ? 1 : 1 + (int)below(&self->common, MOST_ARRAYS);
  for (int array = 0; array < self->array_count; array++) {
    int64_t kind = below(&self->common, self->reverses ? 2 : 6), size = elements[kind].size;
    storage *storages = self->storages[array];
    storages[REDIST_TARGET] = draw_storage(&self->own, &self->sides[REDIST_TARGET], size);
    storages[REDIST_SOURCE] = self->placement == HALO
                                  ? storages[REDIST_TARGET]
                                  : draw_storage(&self->own, &self->sides[REDIST_SOURCE], size);
    const part *from = &self->sides[0].parts[world_rank], *to = &self->sides[1].parts[world_rank];
    for (int d = 0; d < self->sides->dim_count && self->placement == HALO; d++)
      storages->first += (to->counts[d] - from->counts[d]) / 2 * storages->strides[d];
    self->arrays[array] = (redist_array){
        elements[kind].name, size, {storages[0].strides, NULL, 0}, {storages[1].strides, NULL, 0}};
  }
}

static void place_tiles(trial *self) {
  int64_t offsets[2][MOST_ARRAYS], ends[2] = {0, 0};
  for (int end = 0; end < 2; end++)
    for (int array = 0; array < self->array_count; array++) {
      offsets[end][array] = ends[end] + self->storages[array][end].first;
      ends[end] += (self->storages[array][end].bytes / ALIGNMENT + 1) * ALIGNMENT;
    }
  int later = (int)below(&self->own, 2);
  int64_t shift = self->placement == HALO ? 0 : ends[!later];
  if (self->placement == OVERLAPPING)
    shift = below(&self->own, 2) * below(&self->own, shift / ALIGNMENT) * ALIGNMENT;
  self->bytes = ends[0] + ends[1];
  self->memory = malloc((size_t)self->bytes);
  self->expected = malloc((size_t)self->bytes);
  for (int end = 0; end < 2; end++)
    for (int array = 0; array < self->array_count; array++)
      self->tiles[end][array] = self->memory + offsets[end][array] + (end == later ? shift : 0);
}

static void create(trial *self, int seed, redist_network *network) {
  *self = (trial){.seed = seed, .common = {seed * 7919U}, .own = {seed * 131U + world_rank}};
  self->reverses = below(&self->common, 3) == 0;
  self->placement = (placement)below(&self->common, self->reverses ? SHARED : PLACEMENTS);
  draw_sides(self);
  draw_arrays(self);
  place_tiles(self);
  /* The move must keep no pointer into these. */
  described_side *sides = calloc(2, sizeof *sides);
  for (int end = 0; end < 2; end++)
    describe(&self->own, &self->sides[end], &sides[end]);
  redist_move_options options = {.network = below(&self->common, 2) ? network : NULL};
  succeed(redist_move_create_arrays(MPI_COMM_WORLD, &sides[0].side, &sides[1].side,
                                    self->array_count, self->arrays, &options, &self->move,
                                    &last_error));
  free(sides);
  for (int array = 0; array < self->array_count && self->placement == SHARED; array++)
    succeed(redist_move_shared_tile(self->move, array, REDIST_SOURCE,
                                    &self->tiles[REDIST_SOURCE][array], &last_error));
  if (!self->reverses)
    return;
  redist_move *forward = self->move;
  succeed(redist_move_reverse(forward, REDIST_SUM,
                              self->placement == HALO ? REDIST_HALO_CELLS : REDIST_ALL_CELLS,
                              &self->move, &last_error));
  redist_move_destroy(forward);
}

/* Sums of such numbers depend on their order. */
static double random_number(int64_t number, int salt) {
  dice dice = {(uint64_t)number * 1000003 + (uint64_t)salt};
  below(&dice, 2);
  return (double)below(&dice, 1 << 30) / (double)(1 + below(&dice, 999));
}

static void put_value(char *cell, int64_t size, int64_t number, int salt) {
  for (int64_t at = 0; at < size; at += sizeof(double)) {
    double value = random_number(number + at * 77, salt);
    memcpy(cell + at, &value, (size_t)(size - at < 8 ? size - at : 8));
  }
}

/* Fills one end of every array, in the tiles or at the same places of what is expected. */
static void fill(trial *self, redist_end end, int salt, bool is_expected) {
  const drawn_side *side = &self->sides[end];
  for (int array = 0; array < self->array_count; array++) {
    char *tile = self->tiles[end][array];
    tile = is_expected ? self->expected + (tile - self->memory) : tile;
    for (int64_t cell = 0, number; cell < part_cells(side, world_rank); cell++) {
      int64_t offset = locate(side, &self->storages[array][end], cell, &number);
      put_value(tile + offset, self->arrays[array].element_size, number, salt + array);
    }
  }
}

/* Each rank's terms have their own salt. The owner's come first, then those of each rank. */
static void expect_sums(trial *self, int salt) {
  const drawn_side *side = &self->sides[REDIST_SOURCE];
  for (int array = 0; array < self->array_count; array++)
    for (int64_t cell = 0, number; cell < part_cells(side, world_rank); cell++) {
      int64_t offset = locate(side, &self->storages[array][REDIST_SOURCE], cell, &number);
      double *sum = (double *)(self->expected + offset +
                               ((char *)self->tiles[REDIST_SOURCE][array] - self->memory));
      for (int turn = -1; turn < world_size; turn++) {
        int rank = turn < 0 ? world_rank : turn;
        int64_t terms = turn == world_rank ? 0 : multiplicity(&self->sides[1], rank, number);
        terms -= turn < 0 && self->placement == HALO;
        double term[2];
        put_value((char *)term, sizeof term, number, salt + 10 * rank + array);
        for (; terms > 0; terms--)
          for (int lane = 0; lane < self->arrays[array].element_size / 8; lane++)
            sum[lane] += term[lane];
      }
    }
}

static void prepare(trial *self, int round) {
  int salt = 1000 * round;
  memset(self->memory, 0x40 + round, (size_t)self->bytes);
  fill(self, REDIST_SOURCE, salt + 500 * self->reverses, false);
  if (self->reverses)
    fill(self, REDIST_TARGET, salt + 10 * world_rank, false);
  memcpy(self->expected, self->memory, (size_t)self->bytes);
  if (self->reverses)
    expect_sums(self, salt);
  else
    fill(self, REDIST_TARGET, salt, true);
}

static void launch(trial *self, bool blocks) {
  succeed((blocks ? redist_move_run_arrays : redist_move_start_arrays)(
      self->move, (const void *const *)self->tiles[self->reverses], self->tiles[!self->reverses],
      &last_error));
}

static void check(const trial *self, int round) {
  require(memcmp(self->memory, self->expected, (size_t)self->bytes) == 0,
          "seed %d is wrong in round %d", self->seed, round);
}

/* All are in flight across a collective of the caller's. Each rank finishes them its own way. */
static void fly(trial *trials, int round) {
  for (int i = 0; i < AT_ONCE; i++) {
    prepare(&trials[i], round);
    launch(&trials[i], false);
  }
  if (round % 2)
    MPI_Barrier(MPI_COMM_WORLD);
  int64_t first = below(&trials->own, AT_ONCE);
  for (int i = 0; i < AT_ONCE; i++) {
    trial *self = &trials[(first + i) % AT_ONCE];
    bool finished = false;
    for (int64_t tests = below(&self->own, 20); tests > 0 && !finished; tests--)
      succeed(redist_move_test(self->move, &finished, &last_error));
    if (!finished)
      succeed(redist_move_wait(self->move, &last_error));
    check(self, round);
  }
}

int main(int argc, char **argv) {
  static trial trials[AT_ONCE];
  harness_begin(&argc, &argv);
  require(argc == 3 && world_size <= MOST_RANKS, "needs a seed and a count, and few ranks");
  int first = (int)strtol(argv[1], NULL, 10), end = first + (int)strtol(argv[2], NULL, 10);
  for (int seed = first; seed < end; seed += AT_ONCE) {
    choose_transport(seed / AT_ONCE);
    redist_network *network;
    succeed(redist_network_create(MPI_COMM_WORLD, &network, &last_error));
    for (int i = 0; i < AT_ONCE; i++) {
      create(&trials[i], seed + i, network);
      prepare(&trials[i], 0);
      launch(&trials[i], true);
      check(&trials[i], 0);
    }
    fly(trials, 1);
    fly(trials, 2);
    for (trial *self = trials; self < trials + AT_ONCE; self++) {
      redist_move_destroy(self->move);
      free(self->memory);
      free(self->expected);
    }
    redist_network_destroy(network);
  }
  return harness_end();
}
