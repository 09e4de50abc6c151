/* An outline is a plan without the names of the axes: how many blocks each dimension has after
 * slicing (stage 0) and after each move, up to a last all_gather. A move that keeps the number of
 * tiles, the volume, is an all_to_all or a permute. One that changes it is a slice or an
 * all_gather.
 *
 * Permutes divide the stages into segments. Within one, each dimension is a stack whose height is
 * its block count, and the axes that fill it are chosen once the outline is known. */
#ifndef RD_PLAN_SEARCH_OUTLINE_H
#define RD_PLAN_SEARCH_OUTLINE_H

#include "plan/search/sequence.h"
#include "plan/stacks.h"

/* A mesh has at most seven different primes, and each needs at most two moves. */
enum { RD_MAX_STAGES = 16, RD_MAX_SEATS = RD_MAX_STAGES * RD_MAX_DIGITS };

typedef struct {
  const redist_layout *layout;
  rd_digits atoms; /* All that may move. */
  rd_stack stacks[REDIST_MAX_DIMS];
  int32_t counts[REDIST_MAX_DIMS], volume;
} rd_end;

typedef struct {
  rd_end from, to;
  int dim_count;
  int32_t largest;               /* The highest volume that slicing can reach. */
  int32_t room[REDIST_MAX_DIMS]; /* Each block count divides this; 1 for an uneven dimension. */
} rd_search_problem;

typedef struct {
  int32_t volumes[RD_MAX_STAGES];
  int moves;
  uint32_t permutes; /* Bit i is set if the move from stage i is a permute. */
  int32_t counts[REDIST_MAX_DIMS][RD_MAX_STAGES];
} rd_outline;

/* A place of prime size in a dimension's stack, from when it is pushed until it is popped. */
typedef struct {
  int32_t prime;
  uint16_t stages; /* A bit for each. */
  uint8_t dim, depth;
  int atom; /* -1 until it is chosen, for a seat that is in neither end. */
} rd_seat;

/* The heights of one stack through a segment. At an end of the plan they include that end's own
 * stack, as if it were pushed before the first stage or popped after the last. */
typedef struct {
  int count;
  int32_t items[RD_MAX_STAGES + 2 * RD_MAX_DIGITS];
} rd_heights;

/* The heights with which a dimension's first segment starts. */
rd_heights rd_heights_of_end(const rd_end *end, int dim);
/* False, with nothing added, if the stack cannot be cut at that height. */
bool rd_heights_add(rd_heights *heights, int32_t height);
/* Ends a dimension's last segment. False if no all_gather leads from there to the end. */
bool rd_heights_finish(rd_heights *heights, const rd_end *end, int dim);

/* With one volume throughout, and no counts yet. */
rd_outline rd_outline_at(int32_t volume, int moves);
/* The step that leads to a stage. */
redist_step_kind rd_outline_kind(const rd_outline *outline, int stage);
/* The last stage of the segment that starts at `first`. */
int rd_segment_end(const rd_outline *outline, int first);
bool rd_outline_is_valid(const rd_search_problem *problem, const rd_outline *outline);

/* Appends the seats of one dimension in the segment from stage `first`, and returns how many.
 * Their atoms mean something only for ends whose atoms are all prime. */
int rd_list_seats(const rd_search_problem *problem, const rd_outline *outline, int dim, int first,
                  rd_seat *seats);

/* Replaces an end's atoms by finer ones. */
void rd_end_refine(rd_end *end, const rd_digits *atoms);

/* Gives each open seat an atom of its size that nothing else uses during its stages. `reserved`
 * has, for each atom, further stages in which open seats may not take it; it may be NULL. */
bool rd_choose_atoms(const rd_digits *atoms, const uint16_t *reserved, rd_seat *seats, int count);

/* Finds the counts for an outline that has its volumes, moves and permutes. Without a permute, both
 * ends need the same prime atoms. Spends *budget, and gives up when that is negative. */
bool rd_outline_fill(redist_arena *arena, const rd_search_problem *problem, rd_outline *outline,
                     int64_t *budget);
/* A valid outline of the largest volume, found without a search. */
rd_outline rd_outline_fallback(const rd_search_problem *problem);

/* The steps through each stage's layout. */
rd_sequence rd_sequence_through(redist_arena *arena, const rd_search_problem *problem,
                                const rd_outline *outline, const redist_layout *const *layouts);
/* Names the axes of an outline that has its counts. */
rd_sequence rd_outline_steps(redist_arena *arena, const rd_search_problem *problem,
                             const rd_outline *outline);

#endif
