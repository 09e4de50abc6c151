/* Random sides and tiles. Every rank draws the same numbers, and so knows the parts of all. */
#ifndef RD_TEST_RANDOM_SIDES_H
#define RD_TEST_RANDOM_SIDES_H

#include "harness.h"

enum { MOST_DIMS = 3, MOST_RANKS = 8, MOST_INDICES = 1024 };

typedef struct dice {
  uint64_t state;
} dice;

int64_t below(dice *dice, int64_t bound);

/* One rank's indices, cell by cell. They may lie beyond the array, which is then periodic. */
typedef struct {
  int64_t counts[MOST_DIMS];
  int64_t indices[MOST_DIMS][MOST_INDICES];
} part;

typedef struct {
  int dim_count;
  int64_t shape[MOST_DIMS];
  part parts[MOST_RANKS];
} drawn_side;

/* These fill in the parts of a side that has its shape. The first two give each cell one owner. */
void draw_boxes(dice *dice, drawn_side *side);
void draw_scattered(dice *dice, drawn_side *side);
/* Ranges with any step, and lists with repeats, which need not cover the array. */
void draw_anything(dice *dice, drawn_side *side);
/* Adds cells at both ends of every dimension of each part that is not empty. */
void widen(drawn_side *side, const int64_t *widths);

int64_t part_cells(const drawn_side *side, int rank);
/* How many of a rank's cells have that row-major number in the array. */
int64_t multiplicity(const drawn_side *side, int rank, int64_t number);

/* This rank's part as the library takes it, with each dimension as a range, a list or runs. */
typedef struct {
  redist_side side;
  redist_indices indices[MOST_DIMS];
  int64_t lists[MOST_DIMS][MOST_INDICES];
  redist_run runs[MOST_DIMS][MOST_INDICES];
} described_side;

void describe(dice *dice, const drawn_side *side, described_side *described);

typedef struct {
  int64_t strides[MOST_DIMS];
  int64_t first, bytes; /* Its first cell's offset in the bytes that it needs. */
} storage;

/* For this rank's tile: dimensions in any order, with padding, gaps and negative strides. */
storage draw_storage(dice *dice, const drawn_side *side, int64_t element_size);
/* Gives the offset of one of this rank's cells from its first, and its number in the array. */
int64_t locate(const drawn_side *side, const storage *storage, int64_t cell, int64_t *number);

#endif
