/* A region as nested loops around a run of bytes, with every loop merged that can be. */
#ifndef RT_NEST_H
#define RT_NEST_H

#include <stdbool.h>

#include "runtime/base/pool.h"
#include "runtime/copy/copy_grid.h"
#include "runtime/copy/region.h"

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
 * indices in its table or its `picks`, times `step`. With no body it is a run of adjacent bytes. */
typedef struct rt_nest {
  int64_t bytes; /* All that it visits. */
  int64_t count, step[2];
  const struct rt_nest *body;
  const rt_nest_table *table;
  const int32_t *picks[2]; /* The index of each turn. NULL on a side where those count up. */
} rt_nest;

/* The byte at which a nest starts on its two sides. */
typedef struct {
  int64_t at[2];
} rt_origin;

/* Visits the region in row-major order. Borrows its pieces. Only a nest for a copy, whose sides
 * differ, has picks. NULL if out of memory. */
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

/* Whether it is a loop with even steps. */
RT_KERNEL bool rt_nest_is_loop(const rt_nest *nest) {
  return nest->body && !nest->table && !nest->picks[0] && !nest->picks[1];
}

/* For a nest with no table: where one of its turns starts. */
RT_KERNEL rt_origin rt_nest_advance(const rt_nest *nest, rt_origin origin, int64_t turn) {
  for (int i = 0; i < 2; i++)
    origin.at[i] += nest->step[i] * (nest->picks[i] ? nest->picks[i][turn] : turn);
  return origin;
}

#endif
