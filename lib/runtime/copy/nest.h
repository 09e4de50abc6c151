/* A region as nested loops around a run of bytes, with every loop merged that can be. */
#ifndef RT_NEST_H
#define RT_NEST_H

#include "runtime/base/pool.h"
#include "runtime/route/region.h"

/* A third side: the region's cells one after another. */
enum { RT_PACKED = 2 };

/* A span of several pieces. */
typedef struct {
  int64_t count;
  const rt_piece *pieces;
  int64_t *before; /* The span's cells before each piece, and after the last. */
  int sides[2];
  /* If each piece is one run: the cell at which it starts on the two sides. Otherwise NULL. */
  int64_t *starts[2];
} rt_nest_table;

/* Follows two sides at once. It visits its body `count` times, `step` bytes apart, or at the
 * indices in its table, times `step`. With no body it is a run of adjacent bytes. */
typedef struct rt_nest {
  int64_t bytes; /* All that it visits. */
  int64_t count, step[2];
  const struct rt_nest *body;
  const rt_nest_table *table;
} rt_nest;

/* The byte at which a nest starts on its two sides. */
typedef struct {
  int64_t at[2];
} rt_origin;

/* Visits the region in row-major order. Borrows its pieces. NULL if out of memory. */
RT_API const rt_nest *rt_nest_create(rt_pool *pool, const rt_region *region, int first_side,
                                     int second_side, rt_origin *origin);
/* For a nest with a table: the piece that holds one of the nest's bytes. */
RT_API int64_t rt_nest_find(const rt_nest *nest, int64_t byte);
/* That piece as a nest of its own, built in `room`. Moves the origin to its start. */
RT_API const rt_nest *rt_nest_piece(const rt_nest *nest, int64_t piece, rt_nest room[2],
                                    rt_origin *origin);
/* Moves the origin to one of the nest's bytes. Gives how many remain in its run, with that one. */
RT_API int64_t rt_nest_locate(const rt_nest *nest, int64_t byte, rt_origin *origin);
/* In bytes. */
RT_API int64_t rt_nest_mean_run(const rt_nest *nest);

static inline __attribute__((unused)) rt_origin rt_nest_advance(const rt_nest *nest,
                                                                rt_origin origin, int64_t steps) {
  return (rt_origin){{origin.at[0] + steps * nest->step[0], origin.at[1] + steps * nest->step[1]}};
}

#endif
